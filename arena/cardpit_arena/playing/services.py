"""Starting and playing friendly games, within bounds on their number, cost and age."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from time import thread_time
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from cardpit_arena.accounts.models import User
from cardpit_arena.common.refusals import OverQuota
from cardpit_arena.playing.models import SEAT, PracticeGame
from cardpit_arena.playing.session import Host
from cardpit_engine.catalog import rules_for
from cardpit_engine.chance import new_seed
from cardpit_engine.game import new_table

GAMES_A_PLAYER = 20
VISITORS_GAMES = 2000
VISITORS_GAMES_AN_ADDRESS = 200  # a class may share one
VISITORS_KEPT = timedelta(days=2)
USERS_KEPT = timedelta(days=30)
ABANDONED_AFTER = timedelta(minutes=30)
MOST_MOVES = 10_000
MOST_CPU_SECONDS = 120


class Closed(Exception):
    """The game cannot go on. The message tells its player why."""


@dataclass(frozen=True)
class Player:
    """A user, or else a visitor known by a cookie."""

    user: User | None
    visitor: str
    address: str

    def games(self) -> QuerySet[PracticeGame]:
        """Newest first. Whoever logs in keeps the games that they began as a visitor."""
        mine = Q(user=None, visitor=self.visitor)
        return kept().filter(mine | Q(user=self.user) if self.user else mine).order_by("-played_at")


def kept() -> QuerySet[PracticeGame]:
    return PracticeGame.objects.exclude(_expired())


@transaction.atomic
def sit_down(
    player: Player, game: str, seats: int, options: Mapping[str, Any], opponent: str
) -> PracticeGame:
    """Raises BadSetup or OverQuota."""
    table = new_table(game, seats, new_seed(), options)
    PracticeGame.objects.filter(_expired()).delete()
    oldest = player.games().order_by("over", "-played_at")[GAMES_A_PLAYER - 1 :]
    PracticeGame.objects.filter(pk__in=list(oldest.values_list("pk", flat=True))).delete()
    friendly = PracticeGame(
        user=player.user,
        game=game,
        rules_version=table.version,
        seats=seats,
        options=table.options,
        opponent=opponent,
        seed=table.seed,
        played_at=timezone.now(),
    )
    if not player.user:
        friendly.visitor = player.visitor
        friendly.origin = salted_hmac("playing", player.address, algorithm="sha256").hexdigest()
        visitors = PracticeGame.objects.filter(user=None)
        _make_room(visitors.filter(origin=friendly.origin), VISITORS_GAMES_AN_ADDRESS)
        _make_room(visitors, VISITORS_GAMES)
    friendly.save()
    return friendly


def resume(friendly: PracticeGame) -> Host:
    """Raises Closed."""
    if friendly.rules_version != rules_for(friendly.game).version:
        raise Closed("The rules have been corrected since this game began, so it cannot go on.")
    too_long = len(friendly.moves) >= MOST_MOVES or friendly.cpu_seconds >= MOST_CPU_SECONDS
    if too_long and not friendly.over:
        raise Closed("This game has run longer than the arena allows, so it cannot go on.")
    return Host(friendly)


def advance(friendly: PracticeGame, turn: int, move: str | None) -> Host:
    """Make the person's move, if any, and the bots' replies. Raises IllegalMove or Closed.

    A move meant for another `turn`, as from a second click or an old tab, is dropped.
    """
    began, made = thread_time(), len(friendly.moves)
    host = resume(friendly)
    if move and turn == host.turn:
        host.play(SEAT, move)
    host.let_bots_play()
    if len(friendly.moves) == made:
        return host
    saved = PracticeGame.objects.filter(pk=friendly.pk, revision=friendly.revision).update(
        moves=friendly.moves,
        revision=friendly.revision + 1,
        cpu_seconds=friendly.cpu_seconds + thread_time() - began,
        over=host.game.over,
        played_at=timezone.now(),
    )
    if saved:
        return host
    # Another request came first. What this one saw must not be shown: it could be a second guess.
    if current := PracticeGame.objects.filter(pk=friendly.pk).first():
        return resume(current)
    raise Closed("This game is no longer kept.")


def _expired() -> Q:
    now = timezone.now()
    return Q(played_at__lt=now - USERS_KEPT) | Q(user=None, played_at__lt=now - VISITORS_KEPT)


def _make_room(games: QuerySet[PracticeGame], limit: int) -> None:
    """A game that somebody is still playing is never dropped for a newcomer's."""
    if (excess := games.count() - limit + 1) <= 0:
        return
    idle = games.filter(played_at__lt=timezone.now() - ABANDONED_AFTER).order_by("played_at")
    dropped = list(idle.values_list("pk", flat=True)[:excess])
    if len(dropped) < excess:
        raise OverQuota("Every table for visitors is taken. Log in, or try again in half an hour.")
    PracticeGame.objects.filter(pk__in=dropped).delete()
