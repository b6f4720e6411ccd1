"""Remembers who has shown or denied each rank, and asks where it is likeliest to succeed."""

from collections import defaultdict

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.events import Event


class Basic(Bot):
    def __init__(self) -> None:
        self.holds: set[tuple[int, str]] = set()  # (seat, rank)
        # For each seat and each rank that it has lacked: how many cards it has drawn since.
        self.drawn_since: defaultdict[int, dict[str, int]] = defaultdict(dict)

    def act(self, turn: Turn) -> str:
        for event in turn.events:
            self.read_event(event)
        return max(turn.moves, key=lambda move: (self.request_value(turn, move), self.rng.random()))

    def read_event(self, event: Event) -> None:
        if event.move and event.seat is not None:
            # Whatever the answer, the asker now has the rank and the other seat has not.
            other, rank = parse_request(event.move)
            self.holds.add((event.seat, rank))
            self.holds.discard((other, rank))
            self.drawn_since[other][rank] = 0
        elif event.source == "stock" and event.target:
            lacked = self.drawn_since[int(event.target.removeprefix("hand"))]
            for rank in lacked:
                lacked[rank] += 1

    def request_value(self, turn: Turn, move: str) -> tuple[bool, int, int]:
        other, rank = parse_request(move)
        size = len(turn.zones[f"hand{other}"])
        candidates = min(size, self.drawn_since[other].get(rank, size))
        ours = sum(face[0] == rank for face in turn.hand)
        return (other, rank) in self.holds, candidates * ours, ours


def parse_request(move: str) -> tuple[int, str]:
    _, seat, rank = move.split()
    return int(seat), rank
