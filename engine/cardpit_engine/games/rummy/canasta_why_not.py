"""The messages that say which rule an illegal Canasta meld or discard breaks."""

from collections.abc import Sequence

from cardpit_engine.games.rummy.canasta_cards import THREES
from cardpit_engine.games.rummy.canasta_lookahead import Position, can_finish, why_not_fit


def why_not_meld(position: Position, rank: int, kinds: Sequence[str]) -> str:
    if reason := why_not_fit(position, rank, kinds):
        return reason
    after = position.after(rank, kinds)
    if can_finish(after._replace(minimum=0)):
        return f"you could not go on to table the {position.minimum} points that you need to open"
    if after.melds[THREES]:
        return "black threes are melded only in going out, and you could not go out after this"
    return f"you must keep a card after your discard until {_canastas(position)}"


def why_not_discard(position: Position) -> str:
    if position.melds[THREES]:
        return "you have melded black threes, so you must go out"
    if position.minimum:
        return f"your opening is {position.minimum} points short; meld more first"
    return f"you cannot go out until {_canastas(position)}"


def _canastas(position: Position) -> str:
    return f"your team has {'a canasta' if position.canastas_needed == 1 else 'two canastas'}"
