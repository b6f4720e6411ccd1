"""The plug-ins' games whose matches cannot be played just now. They wait, and hold up no other."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from cardpit_arena.catalog.games import removal_notice
from cardpit_arena.catalog.models import PluginGame
from cardpit_arena.common.compiled import compiled
from cardpit_arena.operations.models import Worker


def stalled_games() -> dict[str, str]:
    """Why each cannot be played, by id, in words that anyone may read.

    While no worker at all takes matches, that is the reason to give, and not this.
    """
    if not (games := _plugin_games().rows()):
        return {}
    offers = _offered_games().column()
    stalled = {}
    for game, name, installed, build in games:
        if not installed:
            stalled[game] = removal_notice(name)
        elif offers and build not in (builds := {offer.get(game) for offer in offers}):
            what = name if builds == {None} else f"the arena's version of {name}"
            stalled[game] = (
                f"No worker has {what}, so its matches wait. Nothing is lost. The arena's "
                "operator should install the game's plug-in on a worker, and restart that."
            )
    return stalled


@compiled
def _plugin_games() -> QuerySet[Any, Any]:
    rows = PluginGame.objects.order_by("pk")
    return rows.values_list("pk", "description__name", "installed", "build")


@compiled
def _offered_games() -> QuerySet[Any, Any]:
    return Worker.objects.available().values_list("games")


def unplayed_games(workers: Iterable[Worker]) -> dict[Worker, list[str]]:
    """For the operator: a sentence for each of the arena's plug-ins that a worker does not play."""
    games = list(PluginGame.objects.filter(installed=True).order_by("pk"))
    return {
        worker: [
            f"It takes no matches of {game}: it {_shortfall(worker, game)}. "
            f"Install {game.package} there, and restart it."
            for game in games
            if worker.games.get(game.pk) != game.build
        ]
        for worker in workers
    }


def _shortfall(worker: Worker, game: PluginGame) -> str:
    if build := worker.games.get(game.pk):
        return f"has version {build} of the rules, and the arena has {game.build}"
    return "lacks the plug-in, or that has changed since it started"
