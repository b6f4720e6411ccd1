import pytest

from tests.e2e.arenas import Services
from tests.e2e.servers import Postgres, postgres_programs


@pytest.fixture
def services(tmp_path):
    """Starts processes for a test, and kills those that outlive it."""
    running = Services(tmp_path)
    yield running
    running.stop()


@pytest.fixture(scope="session")
def postgres():
    """One private server. A test takes `postgres.new_database()`, and leaves it running."""
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server
