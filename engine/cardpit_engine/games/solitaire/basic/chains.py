"""Finds the best chain among the cards in sight, for Golf and TriPeaks."""

from functools import cache

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, HIDDEN, Card
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.chains import chain_waste
from cardpit_engine.games.solitaire.waste import DRAW


class ChainBot(Bot):
    """Plays a card whenever it can, and otherwise draws."""

    def play_value(self, turn: Turn, pile: str, height: int) -> int:
        """The value, above 0, of playing the card at this height in a pile."""
        raise NotImplementedError

    def act(self, turn: Turn) -> str:
        plays = [move for move in turn.moves if move.startswith(MOVE.name)]
        if len(plays) > 1:
            return MOVE(self.best_start(turn), 1, "waste")
        return plays[0] if plays else DRAW()

    def best_start(self, turn: Turn) -> str:
        """The pile from which the most valuable chain begins."""
        fits = chain_waste(turn.options["wrap"], turn.options.get("king_stops", False)).builds_with
        piles = {
            name: [CARD[face] for face in faces]
            for name, faces in turn.zones.items()
            if name != "waste" and faces and HIDDEN not in faces
        }

        @cache
        def best(top: Card, heights: tuple[int, ...]) -> tuple[int, str]:
            chains = [(0, "")]
            for number, (name, pile) in enumerate(piles.items()):
                if (height := heights[number]) and (card := pile[height - 1]) in fits[top]:
                    rest, _ = best(card, (*heights[:number], height - 1, *heights[number + 1 :]))
                    chains.append((self.play_value(turn, name, height) + rest, name))
            return max(chains)

        return best(CARD[turn.zones["waste"][-1]], tuple(map(len, piles.values())))[1]
