"""Plays the card that starts its longest run and leaves the opponent the shortest."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, Card
from cardpit_engine.games.party.spit import PILES, adjoins


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if plays := [move for move in turn.moves if move.startswith("play")]:
            return max(plays, key=lambda play: play_value(turn, play))
        shifts = [move for move in turn.moves if move.startswith("shift")]
        return max(shifts, key=lambda shift: len(source(turn, shift)), default="wait")


def source(turn: Turn, move: str) -> list[str]:
    return turn.zones[f"pile{turn.seat}_{move.split()[1]}"]


def play_value(turn: Turn, play: str) -> tuple[int, int]:
    pile = source(turn, play)
    card, covered = CARD[pile[-1]], CARD[turn.zones[f"centre{play[-1]}"][-1]]
    ours, theirs = tops(turn, turn.seat) - {card}, tops(turn, 1 - turn.seat)
    opponent_loss = longest_run(covered, theirs) - longest_run(card, theirs)
    return longest_run(card, ours) + opponent_loss, len(pile)


def tops(turn: Turn, seat: int) -> set[Card]:
    piles = [turn.zones[f"pile{seat}_{place}"] for place in range(PILES)]
    return {CARD[pile[-1]] for pile in piles if pile}


def longest_run(onto: Card, cards: set[Card]) -> int:
    """How many of the cards could be played in a row."""
    runs = [1 + longest_run(card, cards - {card}) for card in cards if adjoins(card, onto)]
    return max(runs, default=0)
