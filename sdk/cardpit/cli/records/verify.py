"""`cardpit verify`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from cardpit.cli.common.console import FAILED, AsJson, fail, out, print_json
from cardpit_engine.formats.files import FileFormat, format_of, verify_tables
from cardpit_engine.formats.played import PlayedTable
from cardpit_engine.formats.text import one_line


def verify(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Match records, or PHH or PBN files.")
    ],
    as_json: AsJson = False,
) -> None:
    """Play recorded games again, and check every card, move and score."""
    for path in files:
        if not path.is_file():
            fail(f"there is no file {path}")
    outcomes = [_Report(path, as_json).run() for path in files]
    if not all(outcomes):
        raise typer.Exit(FAILED)


class _Report:
    def __init__(self, path: Path, as_json: bool) -> None:
        self.path, self.as_json = path, as_json
        self.good = self.bad = 0
        self.notes: Counter[str] = Counter()

    def run(self) -> bool:
        try:
            with self.path.open("rb") as file:
                kind = format_of(file, self.path.name)
                for played in verify_tables(file, kind):
                    self.add(played, kind)
        except BrokenPipeError:
            raise
        except OSError as why:
            self.add(PlayedTable(None, why.strerror), FileFormat.RECORD)
        if not self.as_json:
            self.sum_up()
        return not self.bad

    def add(self, played: PlayedTable, kind: FileFormat) -> None:
        index, error = played.index, played.error
        self.good, self.bad = self.good + (not error), self.bad + bool(error)
        if self.as_json:
            verdict = {"file": str(self.path), "index": index, "ok": not error, "error": error}
            print_json(verdict | played.results)
        elif error:
            where = self.path if index is None else f"{self.path}, {kind.value} {index}"
            out.print(one_line(f"{where}: {error}"), style="red", soft_wrap=True)
        elif played.note:
            self.notes[played.note] += 1

    def sum_up(self) -> None:
        summary = f"{self.good:,} ok, {self.bad:,} failed" if self.bad else f"all {self.good:,} ok"
        notes = "".join(f" ({count:,} where {note})" for note, count in self.notes.items())
        out.print(one_line(f"{self.path}: {summary}{notes}"), soft_wrap=True)
