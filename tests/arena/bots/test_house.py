from cardpit_arena.bots.house import house_versions, ladder_house_versions
from cardpit_arena.bots.models import Bot


def test_house_bots_are_made_once(db):
    assert house_versions() == house_versions()
    rows = Bot.objects.order_by("name").values_list("name", "owner", "active_version__status")
    assert list(rows) == [(name, None, "ready") for name in ("basic", "random", "search")]


def test_search_can_be_challenged_but_is_not_on_the_ladder(db):
    assert [version.bot.name for version in ladder_house_versions()] == ["random", "basic"]
    assert Bot.objects.get(house="search").active_version
