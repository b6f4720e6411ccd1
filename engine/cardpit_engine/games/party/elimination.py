"""Games in which seats drop out until one is left."""

from cardpit_engine.facts import seat_fact
from cardpit_engine.games.party.base import Party, ranking_points


class Knockout(Party):
    unit = "ranking points"
    announcements = {"out": "`seat` is out of the game."}

    out = seat_fact(0, "0 for a seat that is still in. Otherwise 1 for the first out, and so on.")

    def lead(self, seat: int) -> int:
        """What ranks the seats that are still in: more is better, and never negative."""
        raise NotImplementedError

    def survivors(self, first: int = 0) -> list[int]:
        """The seats that are still in, in playing order from `first`."""
        return [seat for seat in self.clockwise(first) if not self.out[seat]]

    @property
    def decided(self) -> bool:
        return self.out.count(0) == 1

    def eliminate(self, *seats: int) -> None:
        """Seats that go out together share a place."""
        order = max(self.out) + 1
        for seat in seats:
            self.out[seat] = order
            self.announce("out", seat)

    def scores(self) -> list[int]:
        return ranking_points(
            [order or self.seats + self.lead(seat) for seat, order in enumerate(self.out)]
        )
