"""Takes a bot that keeps faulting off the ladder.

Only finished ladder matches count. There the arena chose the clock and the opponents, so nobody
can have another's bot paused, and an attempt that failed on our side never finishes.
"""

from collections import Counter

from cardpit_arena.bots.models import Bot
from cardpit_arena.matches.models import Entrant, Match

FAULTS = 5
WINDOW = 10
"""A bot is paused by FAULTS faults among its last WINDOW matches of one game."""


def review(match: Match) -> None:
    """Call this once a match has finished or been made void, in the same transaction."""
    if match.kind != Match.Kind.LADDER:
        return
    faulted = match.entrants.exclude(fault_kind="").values("version")
    bots = Bot.objects.filter(active_version__in=faulted, house="").order_by("pk")
    for bot in bots.select_for_update(no_key=True):
        if match.status == Match.Status.FINISHED and not bot.paused:
            _set_reason(bot, _complaint(bot, match.game))
        elif match.status == Match.Status.VOID and bot.paused:
            complaints = (_complaint(bot, game) for game in bot.games)
            _set_reason(bot, next(filter(None, complaints), ""))


def _set_reason(bot: Bot, reason: str) -> None:
    if reason != bot.paused_reason:
        bot.paused, bot.paused_reason = bool(reason), reason
        bot.save(update_fields=["paused", "paused_reason"])


def _complaint(bot: Bot, game: str) -> str:
    """Empty if there is none. Anyone may read it, so it quotes no fault's detail."""
    played = Entrant.objects.filter(
        version=bot.active_version,
        match__game=game,
        match__kind=Match.Kind.LADDER,
        match__status=Match.Status.FINISHED,
        match__ended_at__gte=bot.resumed_at or bot.created_at,
    )
    latest = list(played.order_by("-match_id").values_list("match_id", "fault_kind")[:WINDOW])
    faults = [(match, kind) for match, kind in latest if kind]
    if len(faults) < FAULTS:
        return ""
    kinds = Counter(kind for _, kind in faults).most_common()
    return (
        f"{bot.active_version} faulted in {len(faults)} of its last {len(latest)} ladder matches "
        f"of {game} ({', '.join(f'{kind}: {count}' for kind, count in kinds)}). "
        f"Match {faults[0][0]} shows its owner the latest fault."
    )
