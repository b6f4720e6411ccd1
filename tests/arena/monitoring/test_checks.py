from cardpit_arena.monitoring import checks
from tests.arena.factories import new_bot, stored_files


def test_a_store_that_is_not_the_arenas_is_noticed(owner, settings, tmp_path):
    new_bot(owner)
    assert checks.store_problem() is None
    assert len(stored_files(settings)) == 1
    settings.MEDIA_ROOT = tmp_path / "not mounted"
    assert "the same CARDPIT_FILE_STORE" in checks.store_problem()
