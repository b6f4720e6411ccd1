import pytest

from cardpit_workers.runner.pool import runners
from tests.workers.runner.jobs import Jobs


@pytest.fixture
def jobs(tmp_path):
    return Jobs(tmp_path)


@pytest.fixture(autouse=True)
def _no_idle_runners():
    """Each test starts with no runner, but keeps the parent, which is slow to start."""
    while runners._idle:
        runners.discard(runners._idle.pop())
