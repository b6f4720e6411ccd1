"""A friendly game, rebuilt from its seed and moves so that any web process can carry it on."""

from dataclasses import asdict
from time import thread_time

from cardpit.viewer.replays import Json
from cardpit_arena.playing.models import SEAT, PracticeGame
from cardpit_arena.playing.legal_moves import offers
from cardpit_engine import chance
from cardpit_engine.bots import Bot, new_bot
from cardpit_engine.formats.narration import redact_stored
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame

# The bots stop once one request has cost this much, and the browser asks them to go on.
SECONDS_A_REQUEST = 0.4
# What a bot is told it has left at every turn. `search` spends a fifth of it at most.
CLOCK_SECONDS = 0.5
# Nobody wants to be asked for one of these when there is no other move.
IDLE_MOVES = (["pass"], ["wait"])


class Host:
    """Makes the person's moves and the bots' replies, adding each to `friendly.moves`."""

    def __init__(self, friendly: PracticeGame) -> None:
        self.friendly = friendly
        table = new_table(friendly.game, friendly.seats, friendly.seed, friendly.options)
        self.game = RecordedGame(table)
        for seat, move in friendly.moves:
            self.game.play(seat, move)
        self._verbs = table.notation.verbs
        self._bots: dict[int, Bot] = {}

    @property
    def turn(self) -> int:
        """How many moves the person has made. A count of everybody's would betray hidden ones."""
        return self.game.decisions[SEAT]

    @property
    def asks_the_person(self) -> bool:
        return SEAT in self.game.to_act and self.game.moves(SEAT) not in IDLE_MOVES

    def play(self, seat: int, move: str) -> None:
        """Raises IllegalMove."""
        self.game.play(seat, move)
        self.friendly.moves.append([seat, " ".join(move.split())])

    def let_bots_play(self) -> None:
        deadline = thread_time() + SECONDS_A_REQUEST
        while not (self.game.over or self.asks_the_person):
            seat = self.game.to_act[0]
            self.play(seat, self.game.moves(seat)[0] if seat == SEAT else self._decision(seat))
            if thread_time() >= deadline:
                return

    def news(self, since: int = 0) -> Json:
        """All that the browser is told of the cards: the person's own view, and their moves."""
        game, asked = self.game, self.asks_the_person
        ranges = game.ranges(SEAT) if asked else {}
        return {
            "turn": self.turn,
            "since": since,
            "events": redact_stored(game.record()["events"], SEAT, since),
            "picked": game.view(SEAT).zones.get("picked", []),
            "offers": [asdict(one) for one in offers(game, SEAT, self._verbs)] if asked else [],
            "ranges": {
                verb: {"min": amounts[0], "max": amounts[-1], "step": amounts.step}
                for verb, amounts in ranges.items()
                if len(amounts) > 1
            },
            "scores": game.scores if game.over else None,
        }

    def _decision(self, seat: int) -> str:
        """A bot lasts one request. Its first turn tells it all that its seat has seen so far."""
        friendly = self.friendly
        if seat not in self._bots:
            seed = chance.derive(friendly.seed, f"bot/{seat}/{len(friendly.moves)}")
            self._bots[seat] = new_bot(house_bot(friendly.opponent, friendly.game), seed)
        return self._bots[seat].act(self.game.turn(seat, CLOCK_SECONDS))
