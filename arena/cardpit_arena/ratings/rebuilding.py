"""Recomputes a ladder's ratings from its ledger, to check or to repair those that are stored."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from math import isclose

from django.db import transaction
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.matches.models import Entrant
from cardpit_arena.ratings import fitting, ledger
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Fit, Ledger, LedgerLine, Rating
from cardpit_arena.ratings.queries import ranked
from cardpit_arena.ratings.services import PINNED_HOUSE_BOT
from cardpit_engine.stats import elo
from cardpit_engine.stats.tallies import Tallies

RESTORE = "Restore the database from a backup."


class BrokenLedger(Exception):
    """The ledger itself is damaged, so nothing can be rebuilt from it."""


def rated_games() -> list[str]:
    """The games whose public ladders have a ledger or a rating."""
    return [ladder.game for ladder in rated_ladders() if ladder.contest_id is None]


def rated_ladders() -> list[Ladder]:
    """The ladders that have a ledger or a rating, the public ones first."""
    ledgers = Ledger.objects.values_list("ladder", flat=True)
    keys = {*ledgers, *Rating.objects.values_list("ladder", flat=True).distinct()}
    ladders = map(Ladder.from_key, keys)
    return sorted(ladders, key=lambda one: (one.contest_id or 0, one.setup_number or 0, one.game))


def rebuild(key: str, *, check_only: bool = False) -> list[str]:
    """Repairs the stored ratings of the ladder with this key, and describes each difference found.

    It may run beside a busy arena: results wait only while it catches up and compares. Raises
    BrokenLedger.
    """
    ladder = Ladder.from_key(key)
    replay = _Replay(ladder)
    replay.catch_up()
    with transaction.atomic():
        exists = Ledger.objects.select_for_update().filter(ladder=ladder.key).first()
        replay.catch_up()
        wrong_ratings, extra = replay.wrong_ratings()
        # Or else correct ratings would seem to have no line, and be deleted.
        if LedgerLine.objects.filter(ladder=ladder.key, sequence__gt=replay.through).exists():
            raise BrokenLedger(f"it runs past its recorded length of {replay.through}. {RESTORE}")
        differences = [
            *(f"version {pk}: has a rating, but no line in the ledger" for pk in extra),
            *wrong_ratings.values(),
            *(text for _, text in replay.wrong_entrants),
            *replay.wrong_tallies,
        ]
        stored_fits = _stored_fits(ladder, replay.through)
        if not check_only:
            replay.repair(wrong_ratings, extra)
    differences += _wrong_fits(replay.tallies, stored_fits)
    if exists and not check_only:
        Fit.objects.get_or_create(ledger_id=ladder.key)
        fitting.publish(ladder, replay.tallies, replay.through, save=True)
        # This tells a scheduler to drop the tallies that it has in memory.
        Fit.objects.filter(ledger=ladder.key).update(not_before=timezone.now())
    return differences


class _Replay:
    """Replays a ledger. It trusts the places and the inherited Elos, and recomputes the rest."""

    def __init__(self, ladder: Ladder) -> None:
        self.ladder, self.through, self.tallies = ladder, 0, Tallies()
        self.wrong_entrants: list[tuple[Entrant, str]] = []
        self.wrong_tallies: list[str] = []
        self._elos: dict[int, float] = {}
        self._matches: Counter[int] = Counter()
        self._corrected: dict[int, ledger.EntrantRow] = {}
        self._saved = Fit.objects.filter(ledger=ladder.key).first()
        pinned = BotVersion.objects.filter(bot__house=PINNED_HOUSE_BOT)
        self._pinned = set(pinned.values_list("pk", flat=True))

    def catch_up(self) -> None:
        """Applies the lines that have been added since the last call."""
        length = ledger.length(self.ladder)
        for line in ledger.lines(self.ladder, self.through, length):
            if line.sequence != self.through + 1:
                break
            self._apply(line)
            self.through = line.sequence
            if self._saved and self._saved.tallied == self.through:
                self._check_tallies(bytes(self._saved.tallies))
        if self.through < length:
            raise BrokenLedger(f"line {self.through + 1} is missing. {RESTORE}")

    def wrong_ratings(self) -> tuple[dict[int, str], list[int]]:
        """What is wrong with each version's rating, and the versions that should have none."""
        rows = Rating.objects.filter(ladder=self.ladder.key).values_list(
            "version", "elo", "matches"
        )
        stored = {version: (rating, matches) for version, rating, matches in rows}
        wrong = {}
        for version, rating in self._elos.items():
            if (actual := stored.pop(version, None)) != (
                expected := (rating, self._matches[version])
            ):
                wrong[version] = f"version {version}: Elo and matches are {actual}, not {expected}"
        return wrong, list(stored)

    def repair(self, versions: Collection[int], extra: Collection[int]) -> None:
        Rating.objects.filter(ladder=self.ladder.key, version__in=extra).delete()
        for version in versions:
            expected = {"elo": self._elos[version], "matches": self._matches[version]}
            Rating.objects.update_or_create(expected, ladder=self.ladder.key, version_id=version)
        entrants = [entrant for entrant, _ in self.wrong_entrants]
        Entrant.objects.bulk_update(entrants, ["elo_before", "elo_after"], batch_size=200)

    def _apply(self, line: ledger.LedgerRow) -> None:
        if line.kind == LedgerLine.Kind.VERSION:
            self._elos[line.version] = line.elo
            return
        if not line.entrants or any(row.place is None for row in line.entrants):
            raise BrokenLedger(f"match {line.match} has no places. {RESTORE}")
        line.add_to(self.tallies)
        if line.kind == LedgerLine.Kind.MATCH:
            self._rate(line)
            return
        # Its own line has been checked, so its entrants are either right or in `_corrected`.
        rows = [self._corrected.get(row.id, row) for row in line.entrants]
        for version, gain in {one.version: one.elo_after - one.elo_before for one in rows}.items():
            self._elos[version] -= gain
            self._matches[version] -= 1

    def _rate(self, line: ledger.LedgerRow) -> None:
        before = {
            row.version: self._elos.get(row.version, elo.INITIAL_RATING) for row in line.entrants
        }
        after = elo.rate(before, line.placings, self._pinned)
        self._elos |= after
        self._matches.update(after.keys())
        for row in line.entrants:
            expected = row._replace(elo_before=before[row.version], elo_after=after[row.version])
            if expected != row:
                self._corrected[row.id] = expected
                entrant = Entrant(
                    row.id, elo_before=expected.elo_before, elo_after=expected.elo_after
                )
                text = f"Elo before and after are {row[-2:]}, not {expected[-2:]}"
                self.wrong_entrants.append(
                    (entrant, f"match {line.match}, version {row.version}: {text}")
                )

    def _check_tallies(self, saved: bytes) -> None:
        with suppress(Exception):  # damaged bytes fail in as many ways as a zip file can
            if Tallies(saved).same_as(self.tallies):
                return
        self.wrong_tallies.append(f"the saved tallies are not those of lines 1 to {self.through}")


def _stored_fits(ladder: Ladder, through: int) -> dict[int, list[float | None]]:
    """Each ranked version's stored `fitted`, `low` and `high`.

    Empty if a refit is due anyway: a fit that is behind is not wrong.
    """
    rows = ranked(ladder).values_list("version", "fitted", "low", "high")
    stored = {version: values for version, *values in rows}
    current = Fit.objects.filter(
        ledger=ladder.key, sequence=through, field=fitting.ranked_digest(stored)
    )
    return stored if current.exists() else {}


def _wrong_fits(tallies: Tallies, stored: Mapping[int, list[float | None]]) -> Iterator[str]:
    fits = fitting.fit_versions(tallies, stored) if stored else {}
    for version, actual in stored.items():
        expected = list(astuple(fits[version])) if version in fits else [None] * 3
        if not all(map(_is_close, actual, expected)):
            difference = f"{tuple(actual)}, not {tuple(expected)}"
            yield f"version {version}: fitted, low and high are {difference}"


def _is_close(one: float | None, other: float | None) -> bool:
    """Whether two fitted values agree. Another machine may round the last digit differently."""
    return one == other if one is None or other is None else isclose(one, other, abs_tol=0.1)
