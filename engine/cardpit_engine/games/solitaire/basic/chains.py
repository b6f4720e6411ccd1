"""Finds the best chain among the cards in sight, for Golf and TriPeaks."""

from functools import cache

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, HIDDEN, Card
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.chains import chain
from cardpit_engine.games.solitaire.waste import DRAW


class Chainer(Bot):
    """Plays whenever it can, so every move uses up a card."""

    def worth(self, turn: Turn, pile: str, height: int) -> int:
        """What it gains to play the card that is so many from the bottom of a pile. Above 0."""
        raise NotImplementedError

    def act(self, turn: Turn) -> str:
        plays = [move for move in turn.moves if move.startswith(MOVE.name)]
        if len(plays) > 1:
            return MOVE(self.best_start(turn), 1, "waste")
        return plays[0] if plays else DRAW()

    def best_start(self, turn: Turn) -> str:
        """The pile from which the most valuable chain begins."""
        fits = chain(turn.options["wrap"], turn.options.get("king_stops", False)).builds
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
                    chains.append((self.worth(turn, name, height) + rest, name))
            return max(chains)

        return best(CARD[turn.zones["waste"][-1]], tuple(map(len, piles.values())))[1]
