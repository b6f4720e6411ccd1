"""Working out every stored rating again from a game's ledger, to check it or to mend it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from math import isclose

from django.db import transaction

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.matches.models import Entrant
from cardpit_arena.ratings import fitting, ledger
from cardpit_arena.ratings.models import Fit, Ledger, LedgerLine, Rating
from cardpit_arena.ratings.queries import ranked
from cardpit_arena.ratings.services import PINNED_HOUSE_BOT
from cardpit_engine.stats import elo
from cardpit_engine.stats.tallies import Tallies

RESTORE = "Restore the database from a backup."


class BrokenLedger(Exception):
    """The ledger itself has lost something, so nothing can be rebuilt from it."""


def rated_games() -> list[str]:
    """The games that have a ledger or a rating."""
    ledgers = Ledger.objects.values_list("game", flat=True)
    return sorted({*ledgers, *Rating.objects.values_list("game", flat=True).distinct()})


def rebuild(game: str, *, check_only: bool = False) -> list[str]:
    """Makes the game's ratings follow from its ledger, and describes each thing that did not.

    It may run beside a busy arena: results wait only while it catches up and compares.
    Raises BrokenLedger.
    """
    replay = _Replay(game)
    replay.catch_up()
    with transaction.atomic():
        exists = Ledger.objects.select_for_update().filter(game=game).first()
        replay.catch_up()
        wrong_ratings, strays = replay.wrong_ratings()
        # Or else sound ratings would be taken for strays, and removed.
        if LedgerLine.objects.filter(game=game, sequence__gt=replay.through).exists():
            raise BrokenLedger(f"it runs past its recorded length of {replay.through}. {RESTORE}")
        differences = [
            *(f"version {pk}: has a rating, but no line in the ledger" for pk in strays),
            *wrong_ratings.values(),
            *(text for _, text in replay.wrong_entrants),
            *replay.wrong_tallies,
        ]
        stored_fits = _stored_fits(game, replay.through)
        if not check_only:
            replay.mend(wrong_ratings, strays)
    differences += _wrong_fits(replay.tallies, stored_fits)
    if exists and not check_only:
        Fit.objects.get_or_create(ledger_id=game)
        fitting.publish(game, replay.tallies, replay.through, save=True)
    return differences


class _Replay:
    """The ledger's arithmetic. It trusts places and inherited figures, and nothing else."""

    def __init__(self, game: str) -> None:
        self.game, self.through, self.tallies = game, 0, Tallies()
        self.wrong_entrants: list[tuple[Entrant, str]] = []
        self.wrong_tallies: list[str] = []
        self._elos: dict[int, float] = {}
        self._matches: Counter[int] = Counter()
        self._mended: dict[int, ledger.Part] = {}
        self._saved = Fit.objects.filter(ledger=game).first()
        pinned = BotVersion.objects.filter(bot__house=PINNED_HOUSE_BOT)
        self._pinned = set(pinned.values_list("pk", flat=True))

    def catch_up(self) -> None:
        length = ledger.length(self.game)
        for line in ledger.lines(self.game, self.through, length):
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
        rows = Rating.objects.filter(game=self.game).values_list("version", "elo", "matches")
        stored = {version: (figure, matches) for version, figure, matches in rows}
        wrong = {}
        for version, figure in self._elos.items():
            if (has := stored.pop(version, None)) != (due := (figure, self._matches[version])):
                wrong[version] = f"version {version}: Elo and matches are {has}, not {due}"
        return wrong, list(stored)

    def mend(self, versions: Collection[int], strays: Collection[int]) -> None:
        Rating.objects.filter(game=self.game, version__in=strays).delete()
        for version in versions:
            due = {"elo": self._elos[version], "matches": self._matches[version]}
            Rating.objects.update_or_create(due, game=self.game, version_id=version)
        entrants = [entrant for entrant, _ in self.wrong_entrants]
        Entrant.objects.bulk_update(entrants, ["elo_before", "elo_after"], batch_size=200)

    def _apply(self, line: ledger.Line) -> None:
        if line.kind == LedgerLine.Kind.VERSION:
            self._elos[line.version] = line.elo
            return
        if not line.parts or any(part.place is None for part in line.parts):
            raise BrokenLedger(f"match {line.match} has no places. {RESTORE}")
        line.count_in(self.tallies)
        if line.kind == LedgerLine.Kind.MATCH:
            self._rate(line)
            return
        # Its own line has been checked, so its entrants are either right or in `_mended`.
        parts = [self._mended.get(part.entrant, part) for part in line.parts]
        for version, gain in {one.version: one.elo_after - one.elo_before for one in parts}.items():
            self._elos[version] -= gain
            self._matches[version] -= 1

    def _rate(self, line: ledger.Line) -> None:
        before = {part.version: self._elos.get(part.version, elo.START) for part in line.parts}
        after = elo.rate(before, line.placings, self._pinned)
        self._elos |= after
        self._matches.update(after.keys())
        for part in line.parts:
            due = part._replace(elo_before=before[part.version], elo_after=after[part.version])
            if due != part:
                self._mended[part.entrant] = due
                entrant = Entrant(part.entrant, elo_before=due.elo_before, elo_after=due.elo_after)
                text = f"Elo before and after are {part[-2:]}, not {due[-2:]}"
                self.wrong_entrants.append(
                    (entrant, f"match {line.match}, version {part.version}: {text}")
                )

    def _check_tallies(self, saved: bytes) -> None:
        with suppress(Exception):  # damaged bytes fail in as many ways as a zip file can
            if Tallies(saved).same_as(self.tallies):
                return
        self.wrong_tallies.append(f"the saved tallies are not those of lines 1 to {self.through}")


def _stored_fits(game: str, through: int) -> dict[int, list[float | None]]:
    """Empty if a refit is due anyway: a fit that is behind is not wrong."""
    rows = ranked().filter(game=game).values_list("version", "fitted", "low", "high")
    stored = {version: figures for version, *figures in rows}
    current = Fit.objects.filter(ledger=game, sequence=through, field=fitting.digest(stored))
    return stored if current.exists() else {}


def _wrong_fits(tallies: Tallies, stored: Mapping[int, list[float | None]]) -> Iterator[str]:
    fits = fitting.fit_field(tallies, stored) if stored else {}
    for version, has in stored.items():
        due = list(astuple(fits[version])) if version in fits else [None] * 3
        if not all(map(_alike, has, due)):
            yield f"version {version}: fitted, low and high are {tuple(has)}, not {tuple(due)}"


def _alike(one: float | None, other: float | None) -> bool:
    """Another machine's linear algebra may round the last digit the other way."""
    return one == other if one is None or other is None else isclose(one, other, abs_tol=0.1)
