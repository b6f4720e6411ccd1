"""Plays whenever it can, saves its wild cards, and leaves a suit that the next seat lacks."""

from collections import defaultdict
from typing import ClassVar

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.games.shedding.action_cards import CALL, suit_and_call


class MatchingBot(Bot):
    # The cards that hurt the next seat, as in `2` or `Js`.
    attack_cards: ClassVar[tuple[str, ...]] = ()

    def __init__(self) -> None:
        self.suit = ""
        self.lacks: defaultdict[int | None, set[str]] = defaultdict(set)

    def act(self, turn: Turn) -> str:
        self.read_events(turn)
        plays = [move for move in turn.moves if move.startswith("play")]
        if not plays:
            return turn.moves[-1]
        calls = [move for move in plays if move.endswith(CALL)]
        return max(calls or plays, key=lambda move: self.play_value(turn, *read_play(move)))

    def read_events(self, turn: Turn) -> None:
        """Tracks the suit to follow, and guesses that a seat lacks the suit on which it drew."""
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

    def play_value(self, turn: Turn, face: str, named: str) -> float:
        suit = named or face[1]
        next_player = (turn.seat + turn.facts.get("direction", 1)) % turn.seats
        value = sum(2 * (held[1] == suit) + (held[0] == face[0]) for held in turn.hand)
        value += 4 * (suit in self.lacks[next_player])
        if face.startswith(self.attack_cards) and len(turn.zones[f"hand{next_player}"]) <= 3:
            value += 10
        # Seats that each name their own suit can pass the wild cards round for ever.
        noise = self.rng.random() * int(turn.facts["turns"]) / 10
        return value + noise - (1000 if named else 0)


def read_play(move: str) -> tuple[str, str]:
    """The card played, and the suit named if it is wild."""
    face, _, suffix = move.removeprefix("play ").partition(" ")
    return face, suit_and_call(suffix)[0]
