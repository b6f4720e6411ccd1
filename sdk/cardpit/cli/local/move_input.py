"""Reads a move as a person types it: `qs` for `play Qs`, `r 60` for `raise 60`, or a number."""

import re
from collections.abc import Callable, Iterable, Sequence

from cardpit_engine.errors import IllegalMove

LONGEST_MENU = 30
_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0f`'\"")


def has_menu(moves: Sequence[str]) -> bool:
    """Moves are numbered only where a number alone could not be a move, as 3 is in `bid 3`."""
    return 1 < len(moves) <= LONGEST_MENU and not any(re.fullmatch(r"\S+ \d+", m) for m in moves)


def understand(
    typed: str, moves: Sequence[str], verbs: Iterable[str], check: Callable[[str], str]
) -> str:
    """The one legal move that was meant. Raises IllegalMove with what to tell the person.

    `verbs` are all of the game's. `check` spells a move as usual, or raises IllegalMove.
    """
    words = typed.translate(_SUITS).replace(",", " ").lower().split()
    if not words:
        if len(moves) == 1:
            return moves[0]
        raise IllegalMove("Type a move, or `help`.")
    if has_menu(moves) and re.fullmatch(r"[0-9]{1,3}", " ".join(words)):
        if not 1 <= int(words[0]) <= len(moves):
            raise IllegalMove(f"The moves are numbered 1 to {len(moves)}.")
        return moves[int(words[0]) - 1]
    legal: dict[str, None] = {}
    reasons = []
    for reading in _readings(words, moves, verbs):
        try:
            legal[check(reading)] = None
        except IllegalMove as why:
            reasons.append(why)
    if len(legal) > 1:
        raise IllegalMove(f"Do you mean {' or '.join(f'`{move}`' for move in legal)}?")
    if not legal:
        raise reasons[0]
    return next(iter(legal))


def _readings(words: list[str], moves: Sequence[str], verbs: Iterable[str]) -> list[str]:
    """With the verb as typed, cut short or left out. The likeliest comes first."""
    as_typed = " ".join(words)
    if words[0] in verbs:
        return [as_typed]
    usable = dict.fromkeys(move.split()[0] for move in moves)
    shortened = [" ".join([verb, *words[1:]]) for verb in usable if verb.startswith(words[0])]
    with_arguments = dict.fromkeys(move.split()[0] for move in moves if " " in move)
    return [*shortened, *(f"{verb} {as_typed}" for verb in with_arguments), as_typed]
