"""Takes the pile, melds every natural card, and saves wild cards for canastas and going out."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, RANK, RANK_OF_TEXT, RANK_TEXT
from cardpit_engine.games.rummy.canasta_cards import (
    CANASTA,
    MAX_WILDS,
    MELD_RANKS,
    NATURAL,
    THREES,
    VALUE,
    WILD,
    wilds_in,
)


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if turn.facts["phase"] == "draw":
            # The ways to take the pile are listed from the cheapest.
            return next((move for move in turn.moves if "take_pile" in move), turn.moves[0])
        discards = [move for move in turn.moves if move.startswith("discard")]
        steps = [move for move in turn.moves if not move.startswith("discard")]
        if naturals := [step for step in steps if step.endswith(NATURAL)]:
            return naturals[-1]
        if steps:
            best = max(steps, key=lambda step: wild_priority(turn, step))
            if not discards or is_worth_a_wild(turn, best):
                return best
        return min(discards, key=lambda move: keep_value(turn, RANK[CARD[move[-2:]]]))


def meld(turn: Turn, seat: int, rank: int) -> list[str]:
    return turn.zones[f"meld{seat % 2}_{RANK_TEXT[rank]}"]


def wild_priority(turn: Turn, step: str) -> tuple[bool, bool, int, int]:
    """A sort key for uses of a wild card: finishing a canasta, melding a pair, the rest."""
    verb, letter, _ = step.split()
    rank = RANK_OF_TEXT[letter]
    cards = [CARD[face] for face in meld(turn, turn.seat, rank)]
    usable = min(MAX_WILDS - wilds_in(cards), wilds_in(CARD[face] for face in turn.hand))
    return 0 < CANASTA - len(cards) <= usable, verb == "open", len(cards) % CANASTA, rank


def is_worth_a_wild(turn: Turn, step: str) -> bool:
    makes_canasta, *_ = wild_priority(turn, step)
    if makes_canasta or turn.facts["minimums"][turn.seat % 2]:
        return True
    canastas = sum(len(meld(turn, turn.seat, rank)) >= CANASTA for rank in MELD_RANKS)
    may_go_out = canastas >= int(turn.options["canastas_to_go_out"] or 0)
    naturals = len(turn.hand) - wilds_in(CARD[face] for face in turn.hand)
    return may_go_out and (step.startswith("open") or naturals <= 1)


def keep_value(turn: Turn, rank: int) -> int:
    """How much a card is worth keeping.

    Black threes are worth least, and then lone cards that the opponents have not melded.
    """
    if rank in WILD:
        return 1000 + VALUE[rank]
    if rank == THREES:
        return 0
    held = sum(face[0] == RANK_TEXT[rank] for face in turn.hand if face != "Jk")
    feeds = bool(meld(turn, turn.seat + 1, rank)) and not turn.facts["frozen"]
    return 100 * feeds + 30 * held + VALUE[rank]
