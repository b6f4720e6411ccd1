"""The bots that ship with Cardpit, by name."""

from importlib import import_module

from cardpit_engine.bots import Bot, RandomBot
from cardpit_engine.catalog import family_package
from cardpit_engine.errors import BadSetup
from cardpit_engine.search.bot import Search

HOUSE_BOTS = ("random", "basic", "search")


def house_bot(name: str, game: str) -> type[Bot]:
    if name not in HOUSE_BOTS:
        raise BadSetup(f"there is no house bot {name!r}; there are {', '.join(HOUSE_BOTS)}")
    if name == "random":
        return RandomBot
    if name == "search":
        return Search
    basic: type[Bot] = import_module(f"{family_package(game)}.basic.{game}").Basic
    return basic
