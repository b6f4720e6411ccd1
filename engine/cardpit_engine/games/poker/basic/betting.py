"""What the `basic` poker bots share: reading cards from a turn, and choosing a bet."""

from bisect import bisect_left

from cardpit_engine.bots import Turn
from cardpit_engine.cards import CARD, Card
from cardpit_engine.games.poker.betting import CALL, CHECK, FOLD, RAISE
from cardpit_engine.games.poker.stud import BRING_IN


def zone_cards(turn: Turn, *zones: str) -> list[Card]:
    """The cards in these zones, all of which must be visible to the seat."""
    return [CARD[face] for zone in zones for face in turn.zones[zone]]


def hand_cards(turn: Turn) -> list[Card]:
    return [CARD[face] for face in turn.hand]


def opponents(turn: Turn) -> list[int]:
    return [seat for seat, live in enumerate(turn.facts["live"]) if live and seat != turn.seat]


def choose_bet(turn: Turn, chance: float) -> str:
    """Raises when well ahead, and calls when the pot odds are good enough.

    `chance` is a rough probability of beating one unknown hand.
    """
    facts = turn.facts
    to_call = min(facts["current_bet"] - facts["bets"][turn.seat], facts["stacks"][turn.seat])
    # Each further opponent, and each raise so far, makes a better hand likelier.
    chance **= 1 + 0.25 * (sum(facts["live"]) - 2) + 0.2 * facts["bet_count"]
    if (totals := turn.ranges.get(RAISE.name)) and chance > (0.6 if to_call else 0.55):
        wanted = facts["current_bet"] + (facts["pot"] + to_call) * 3 // 4
        return RAISE(totals[min(bisect_left(totals, wanted), len(totals) - 1)])
    if BRING_IN() in turn.moves:
        return BRING_IN()
    if not to_call:
        return CHECK()
    return CALL() if chance >= to_call / (facts["pot"] + to_call) else FOLD()
