"""What the commands share: where they print, and how they fail."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO, NoReturn

import typer
from rich.console import Console
from rich.table import Table

from cardpit.referee.output import printable
from cardpit_engine.errors import BadSetup

FAILED, BAD_USAGE = 1, 2

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
GameId = Annotated[str, typer.Argument(metavar="GAME", help="An id from `cardpit games`.")]

# Names and bots' output are text, never markup.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value))


def plain_table(*headings: str) -> Table:
    return Table(*headings, box=None, pad_edge=False)


def fail(message: str, status: int = BAD_USAGE) -> NoReturn:
    err.print(f"cardpit: {printable(message)}", style="red")
    raise typer.Exit(status)


def game_options(pairs: Sequence[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            fail(f"--option takes NAME=VALUE, not {pair!r}")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


@contextmanager
def checking_setup() -> Iterator[None]:
    try:
        yield
    except BadSetup as why:
        fail(str(why))


@contextmanager
def replacing(path: Path | None) -> Iterator[BinaryIO | None]:
    """An earlier file at `path` survives unless the new one is complete."""
    if path is None:
        yield None
        return
    if path.exists() and not path.is_file():
        fail(f"cannot write {path}: it is not a file")
    partial = path.with_name(f".{path.name}.partial")
    try:
        file = partial.open("wb")
    except OSError as why:
        fail(f"cannot write {path}: {why.strerror}")
    try:
        with file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
