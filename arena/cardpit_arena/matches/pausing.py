"""Takes a bot that keeps faulting off the ladder.

Only finished ladder matches count. There the arena chose the clock and the opponents, so nobody
can have another's bot paused, and an attempt that failed on our side never finishes.
"""

from collections import Counter

from cardpit_arena.bots.models import Bot
from cardpit_arena.matches.models import Entrant, Match

# A bot is paused by this many faults among its last WINDOW matches of one game.
FAULTS_TO_PAUSE = 5
WINDOW = 10


def update_paused_bots(match: Match) -> None:
    """Pauses the bots that faulted in a finished match, or reconsiders them if it is now void.

    Call it in the transaction that ends the match.
    """
    if match.kind != Match.Kind.LADDER:
        return
    faulted = match.entrants.exclude(fault_kind="").values("version")
    bots = Bot.objects.filter(active_version__in=faulted, house="").order_by("pk")
    for bot in bots.select_for_update(no_key=True):
        if match.status == Match.Status.FINISHED and not bot.paused:
            _set_reason(bot, _pause_reason(bot, match.game))
        elif match.status == Match.Status.VOID and bot.paused:
            reasons = (_pause_reason(bot, game) for game in bot.games)
            _set_reason(bot, next(filter(None, reasons), ""))


def _set_reason(bot: Bot, reason: str) -> None:
    if reason != bot.paused_reason:
        bot.paused, bot.paused_reason = bool(reason), reason
        bot.save(update_fields=["paused", "paused_reason"])


def _pause_reason(bot: Bot, game: str) -> str:
    """Why the bot should be paused for its faults in this game, or "" if it should not.

    Anyone may read the reason, so it quotes no fault's detail.
    """
    played = Entrant.objects.filter(
        version=bot.active_version,
        match__game=game,
        match__kind=Match.Kind.LADDER,
        match__status=Match.Status.FINISHED,
        match__ended_at__gte=bot.resumed_at or bot.created_at,
    )
    latest = list(played.order_by("-match_id").values_list("match_id", "fault_kind")[:WINDOW])
    faults = [(match, kind) for match, kind in latest if kind]
    if len(faults) < FAULTS_TO_PAUSE:
        return ""
    kinds = Counter(kind for _, kind in faults).most_common()
    return (
        f"{bot.active_version} faulted in {len(faults)} of its last {len(latest)} ladder matches "
        f"of {game} ({', '.join(f'{kind}: {count}' for kind, count in kinds)}). "
        f"Match {faults[0][0]} shows its owner the latest fault."
    )
