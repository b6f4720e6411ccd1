import pytest

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.house import ladder_house_versions
from tests.arena.factories import PASSWORD


@pytest.fixture(autouse=True)
def _empty_file_store(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner", password=PASSWORD)


@pytest.fixture
def other(db):
    return User.objects.create_user("other", password=PASSWORD)


@pytest.fixture
def staff(db):
    return User.objects.create_superuser("staff", password=PASSWORD)


@pytest.fixture
def house(db):
    return {version.bot.house: version for version in ladder_house_versions()}
