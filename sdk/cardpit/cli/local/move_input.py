"""Reads a move as a person types it: `qs` for `play Qs`, `r 60` for `raise 60`, or a number."""

import re
from collections.abc import Callable, Iterable, Sequence

from cardpit_engine.errors import IllegalMove

MAX_MENU_LENGTH = 30
_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0f`'\"")


def has_menu(moves: Sequence[str]) -> bool:
    """Returns whether to number the moves.

    They are not numbered if a number alone could be a move, as 3 is short for `bid 3`.
    """
    return 1 < len(moves) <= MAX_MENU_LENGTH and not any(re.fullmatch(r"\S+ \d+", m) for m in moves)


def parse_move(
    typed: str, moves: Sequence[str], verbs: Iterable[str], check: Callable[[str], str]
) -> str:
    """Returns the one legal move that was meant, or raises IllegalMove.

    `verbs` are all of the game's. `check` returns a move's usual spelling, or raises IllegalMove.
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
    errors = []
    for candidate in _candidates(words, moves, verbs):
        try:
            legal[check(candidate)] = None
        except IllegalMove as error:
            errors.append(error)
    if len(legal) > 1:
        raise IllegalMove(f"Do you mean {' or '.join(f'`{move}`' for move in legal)}?")
    if not legal:
        raise errors[0]
    return next(iter(legal))


def _candidates(words: list[str], moves: Sequence[str], verbs: Iterable[str]) -> list[str]:
    """Lists the moves that the words could mean, likeliest first.

    The verb may have been typed in full, shortened or left out.
    """
    as_typed = " ".join(words)
    if words[0] in verbs:
        return [as_typed]
    usable = dict.fromkeys(move.split()[0] for move in moves)
    shortened = [" ".join([verb, *words[1:]]) for verb in usable if verb.startswith(words[0])]
    with_arguments = dict.fromkeys(move.split()[0] for move in moves if " " in move)
    return [*shortened, *(f"{verb} {as_typed}" for verb in with_arguments), as_typed]
