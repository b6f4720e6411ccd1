"""The bots that ship with Cardpit, by name."""

from importlib import import_module

from cardpit_engine.bots import Bot, RandomBot
from cardpit_engine.catalog import family_package
from cardpit_engine.errors import BadSetup
from cardpit_engine.search.bot import SearchBot

HOUSE_BOTS = ("random", "basic", "search")


def house_bot(name: str, game: str) -> type[Bot]:
    """Returns a house bot's class for one game. Raises BadSetup if the name is unknown."""
    if name not in HOUSE_BOTS:
        raise BadSetup(f"there is no house bot {name!r}; there are {', '.join(HOUSE_BOTS)}")
    if name == "random":
        return RandomBot
    if name == "search":
        return SearchBot
    basic: type[Bot] = import_module(f"{family_package(game)}.basic.{game}").Basic
    return basic
