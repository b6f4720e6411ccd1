"""`cardpit replay FILE --bot PATH`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import typer

from cardpit.cli.common import table_view
from cardpit.cli.common.console import FAILED, counted, fail, out, print_json
from cardpit.cli.common.debugging import hosting
from cardpit.cli.common.entrants import entrants_from
from cardpit.cli.common.reports import fault_in_words, print_fault, print_output
from cardpit.referee.bot_replay import Difference, Findings, Rerun
from cardpit.referee.stored_match import StoredMatch, StoredTable
from cardpit_engine.errors import BadRecord
from cardpit_engine.formats.text import one_line
from cardpit_engine.matches.results import EntrantResult

OTHER_CAUSES = (
    "If the code is the same, look for what a record cannot repeat: the time or `turn.clock`, "
    "chance from anywhere but `self.rng`, or state that tables share outside `self`."
)


def retrace(
    file: BinaryIO,
    path: Path,
    bot: str,
    *,
    entrant: int | None,
    table: int | None,
    seat: int | None,
    as_json: bool,
) -> None:
    try:
        match = StoredMatch.read(file)
    except BadRecord as why:
        fail(one_line(f"{path}: {why}"), FAILED)
    entrant = _chosen_entrant(match, entrant)
    tables = _chosen_tables(match, entrant, table, seat)
    with TemporaryDirectory(prefix="cardpit-") as scratch:
        (stand_in,) = entrants_from([bot], Path(scratch))
        with hosting([stand_in], as_json):
            rerun = Rerun(match, entrant, stand_in.bot, partial(print_output, stand_in.name))
            found = rerun.play(tables, seat)
    if as_json:
        print_json({"file": str(path), "entrant": entrant, **_as_json(found)})
    else:
        _report(stand_in.name, match.entrants[entrant], found)
    if found.difference or found.fault:
        raise typer.Exit(FAILED)


def _chosen_entrant(match: StoredMatch, entrant: int | None) -> int:
    if entrant is None and len(match.entrants) == 1:
        return 0
    if entrant is None or entrant >= len(match.entrants):
        choices = ", ".join(f"{n} is {one.name}" for n, one in enumerate(match.entrants))
        fail(one_line(f"say whose turns the bot gets with --entrant N: {choices}"))
    return entrant


def _chosen_tables(
    match: StoredMatch, entrant: int, index: int | None, seat: int | None
) -> list[StoredTable]:
    tables = match.tables_of(entrant)
    chosen = [
        table
        for table in tables
        if index in (None, table.index)
        and (seat is None or table.seating.entrants[seat : seat + 1] == (entrant,))
    ]
    if not chosen and (index, seat) != (None, None):
        where = "" if seat is None else f" in seat {seat}"
        where += "" if index is None else f" at table {index}"
        first = ", ".join(str(table.index) for table in tables[:5]) + ", ..." * (len(tables) > 5)
        fail(f"the record has no turns of entrant {entrant}{where}; its tables: {first or 'none'}")
    return chosen


def _as_json(found: Findings) -> dict[str, object]:
    difference = found.difference and asdict(found.difference)
    fault = found.fault and asdict(found.fault)
    return {"tables": found.tables, "turns": found.turns, "difference": difference, "fault": fault}


def _report(name: str, entrant: EntrantResult, found: Findings) -> None:
    played = f"{counted(found.turns, 'turn')} at {counted(found.tables, 'table')}"
    if found.turns or not (found.difference or found.fault):
        _say(f"{name} made the same moves as {entrant.name} for {played}.")
    if difference := found.difference:
        out.print()
        moves = f"the record has `{difference.recorded}`, and the bot plays `{difference.move}`"
        _say(f"{_where(difference)}: {moves}.", style="bold")
        table_view.print_view(difference.view, difference.seat)
        _say(OTHER_CAUSES, style="dim")
    elif found.fault:
        print_fault(name, found.fault)
    elif entrant.fault:
        _say(f"The record's fault did not come up: {fault_in_words(entrant.fault)}.")
        if entrant.fault.kind in ("timeout", "memory"):
            _say("A replay sets no limits; `cardpit play` does.")
        for turn in found.unanswered:
            _say(f"{_where(turn)}: the bot now plays `{turn.move}`.")


def _where(turn: Difference) -> str:
    return f"Table {turn.table}, seat {turn.seat}, turn {turn.turn}"


def _say(line: str, style: str | None = None) -> None:
    out.print(one_line(line), style=style, soft_wrap=True)
