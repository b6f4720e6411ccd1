"""A match's scope: what lists choose it by, and what stays the same once it is queued."""

from typing import NamedTuple, Self


class Scope(NamedTuple):
    """A list shows all of a scope's matches or none, except where they are private."""

    kind: str
    game: str
    contest_id: int | None
    setup_number: int | None
    rated: bool
    """Whether it was queued as rated. A ladder that has become final may still not count it."""
    private: bool

    @classmethod
    def from_key(cls, key: str) -> Self:
        kind, game, contest, setup, flags = key.split("/")
        numbers = [int(number) if number else None for number in (contest, setup)]
        return cls(kind, game, numbers[0], numbers[1], "r" in flags, "p" in flags)

    @property
    def key(self) -> str:
        """What rows store in their field `scope`, such as `ladder/hearts///r`."""
        numbers = ("" if one is None else str(one) for one in (self.contest_id, self.setup_number))
        return "/".join([self.kind, self.game, *numbers, "r" * self.rated + "p" * self.private])

    @property
    def is_trial(self) -> bool:
        return self.kind == "trial"

    @property
    def is_public(self) -> bool:
        """Whether its matches are in everybody's lists."""
        return not (self.is_trial or self.private or self.contest_id)


TRIAL_KEYS = "trial", "triam"
"""Under any collation, the keys between these two are the trials'."""
