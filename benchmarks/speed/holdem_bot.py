"""The benchmark's bot. It chooses among fold, check or call, and the two largest raises."""

from cardpit import Bot, Turn


class FourChoices(Bot):
    def act(self, turn: Turn) -> str:
        moves = turn.moves
        plain = 2 if moves[0] == "fold" else 1
        return self.rng.choice(moves[:plain] + moves[plain:][-2:])
