"""Plays whenever it can, saves its wild cards, and leaves a suit that the next seat lacks."""

from collections import defaultdict
from typing import ClassVar

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.games.shedding.action_cards import CALL, suit_and_call


class Matcher(Bot):
    weapons: ClassVar[tuple[str, ...]] = ()  # the cards that hurt the next seat, as in `2` or `Js`

    def __init__(self) -> None:
        self.suit = ""
        self.lacks: defaultdict[int | None, set[str]] = defaultdict(set)

    def act(self, turn: Turn) -> str:
        self.watch(turn)
        plays = [move for move in turn.moves if move.startswith("play")]
        if not plays:
            return turn.moves[-1]
        calls = [move for move in plays if move.endswith(CALL)]
        return max(calls or plays, key=lambda move: self.worth(turn, *read_play(move)))

    def watch(self, turn: Turn) -> None:
        """Guess that a seat lacks the suit on which it last drew."""
        for event in turn.events:
            if event.kind == "deal":
                self.lacks.clear()
            elif event.source == "stock" and event.target == "pile":
                self.suit = event.cards[0][1]
            elif event.move == "draw":
                self.lacks[event.seat] = {self.suit}
            elif event.move and event.move.startswith("play"):
                face, named = read_play(event.move)
                self.suit = named or face[1]

    def worth(self, turn: Turn, face: str, named: str) -> float:
        suit = named or face[1]
        following = (turn.seat + turn.facts.get("direction", 1)) % turn.seats
        worth = sum(2 * (held[1] == suit) + (held[0] == face[0]) for held in turn.hand)
        worth += 4 * (suit in self.lacks[following])
        if face.startswith(self.weapons) and len(turn.zones[f"hand{following}"]) <= 3:
            worth += 10
        # Seats that each name their own suit can pass the wild cards round for ever.
        impatience = self.rng.random() * int(turn.facts["turns"]) / 10
        return worth + impatience - (1000 if named else 0)


def read_play(move: str) -> tuple[str, str]:
    """The card played, and the suit named if it is wild."""
    face, _, said = move.removeprefix("play ").partition(" ")
    return face, suit_and_call(said)[0]
