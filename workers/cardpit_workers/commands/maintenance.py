"""`cardpit doctor`, `backup` and `restore`."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import indent
from typing import IO, TYPE_CHECKING, Annotated

import typer

from cardpit.cli.common.console import FAILED, AsJson, err, fail, out, print_json
from cardpit.referee.output import printable
from cardpit_arena.common import atomic_files
from cardpit_workers.commands.arguments import DataDir, use_data_dir
from cardpit_workers.commands.data_lock import lock_data_folder

if TYPE_CHECKING:
    from cardpit_arena.maintenance.backup import Summary

PIPE = Path("-")
STYLES = {"ok": "", "warning": "yellow", "failed": "red", "skipped": "dim"}
Check = StrEnum(
    "Check", "database broker store scratch sandbox runtimes packages games web scheduler workers"
)


def register(app: typer.Typer) -> None:
    for command in (doctor, backup, restore):
        app.command(rich_help_panel="Looking after an arena")(command)


def doctor(
    checks: Annotated[list[Check] | None, typer.Argument(help="Default: all of them.")] = None,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Check the sandbox, database, broker and file store, and say how to fix what is wrong."""
    found = []
    for check, status, detail in _findings([one.value for one in checks or Check], data_dir):
        found.append({"check": check, "status": status, "detail": detail})
        if not as_json:
            text = indent(printable(detail), " " * 20).lstrip()
            out.print(f"{status:<9}{check:<11}{text}", style=STYLES[status], soft_wrap=True)
    ok = all(one["status"] != "failed" for one in found)
    if as_json:
        print_json({"ok": ok, "checks": found})
    raise typer.Exit(0 if ok else FAILED)


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it, or - for standard output.")],
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Write the database, bots and records to one file. The arena may keep running."""
    if file == PIPE and (as_json or sys.stdout.isatty()):
        fail("with -, standard output is the backup. Redirect it, and leave out --json")
    from cardpit_workers.commands.existing_arena import existing_arena

    use_data_dir(data_dir)
    with existing_arena(), _with_django(data_dir, "No backup was made"):
        from cardpit_arena.maintenance.backup import back_up

        with _destination(file) as destination:
            summary = back_up(destination)
    _report("Backed up", summary, as_json, to_stderr=file == PIPE)
    raise typer.Exit(FAILED if summary.missing else 0)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or - for standard input.")],
    check: Annotated[bool, typer.Option("--check", help="Only check the file.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Fill an empty arena from a backup, on whichever database and file store it is set to use."""
    use_data_dir(data_dir)
    if check:
        from cardpit_workers.commands.existing_arena import existing_arena

        with (
            existing_arena(needed=False),
            _with_django(data_dir, "Nothing was restored"),
            _source(file) as source,
        ):
            from cardpit_arena.maintenance.restore import inspect

            summary = inspect(source)
    else:
        with lock_data_folder("restore"):
            summary = _restore_and_migrate(file, data_dir)
    _report("The backup is whole, and holds" if check else "Restored", summary, as_json)


def _restore_and_migrate(file: Path, data_dir: Path | None) -> "Summary":
    with _with_django(data_dir, "Nothing was restored"), _source(file) as source:
        from cardpit_arena.maintenance import restore as restoring

        summary = restoring.restore(source)
    with _with_django(data_dir, "It is restored, but `cardpit manage migrate` is still due"):
        from django.core.management import call_command

        call_command("migrate", verbosity=0, skip_checks=True)
    return summary


def _findings(checks: list[str], data_dir: Path | None) -> Iterator[tuple[str, str, str]]:
    from cardpit_workers.commands.existing_arena import existing_arena

    use_data_dir(data_dir)
    with existing_arena(may_create=True, needed=False) as missing:
        if problem := _set_up(data_dir):
            yield "settings", "failed", problem
            return
        from cardpit_workers.commands.doctor import run_checks

        if missing:
            advice = "Run this where you run `cardpit up`, or give the arena's --data-dir."
            detail = f"There is no arena in {missing}, so a temporary folder stands in. {advice}"
            yield "settings", "warning", detail
        yield from ((check, *finding) for check, finding in run_checks(checks))


def _set_up(data_dir: Path | None) -> str | None:
    """Sets Django up. Returns what is wrong with the settings, if anything."""
    import django
    from django.core.exceptions import ImproperlyConfigured

    use_data_dir(data_dir)
    try:
        django.setup()
    except ImproperlyConfigured as why:
        return str(why)
    return None


@contextmanager
def _with_django(data_dir: Path | None, outcome: str) -> Iterator[None]:
    """Sets Django up, and turns an expected error into a message that ends with `outcome`."""
    if problem := _set_up(data_dir):
        fail(problem, FAILED)
    from django.db import Error

    from cardpit_arena.common.outages import describe, is_outage
    from cardpit_arena.maintenance.archive import BackupError

    try:
        yield
    except BackupError as why:
        fail(f"{why}. {outcome}.", FAILED)
    except Exception as error:
        if not (is_outage(error) or isinstance(error, OSError | Error)):
            raise
        advice = "`cardpit doctor` checks the database and the store"
        fail(f"{describe(error)}\n{outcome}. {advice}.", FAILED)


@contextmanager
def _destination(path: Path) -> Iterator[IO[bytes]]:
    """Opens a private temporary file, which replaces `path` once it is complete."""
    if path == PIPE:
        yield sys.stdout.buffer
        return
    path = path.resolve()
    with ExitStack() as stack:
        try:
            if not _is_replaceable(path):
                fail(f"{path} exists, and is not a backup. Name a new file")
            atomic_files.delete_abandoned(path.parent)
            temporary = stack.enter_context(atomic_files.replacing(path))
        except OSError as why:
            fail(f"cannot write {path}: {why.strerror}")
        yield temporary


def _is_replaceable(path: Path) -> bool:
    """Whether a backup may be written here: the path is free, an empty file or a backup."""
    from cardpit_arena.maintenance.archive import is_a_backup

    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        return not file.read(1) or is_a_backup(file)


@contextmanager
def _source(path: Path) -> Iterator[IO[bytes]]:
    """Opens a backup, or standard input, as a seekable file."""
    from django.conf import settings

    try:
        file = sys.stdin.buffer if path == PIPE else path.open("rb")
    except OSError as why:
        fail(f"cannot read {path}: {why.strerror}")
    with file, TemporaryFile(dir=settings.DATA_DIR) as copy:
        # It is read twice, since all of it is checked before any is used.
        if not file.seekable():
            shutil.copyfileobj(file, copy)
        yield file if file.seekable() else copy


def _report(done: str, summary: "Summary", as_json: bool, *, to_stderr: bool = False) -> None:
    if as_json:
        print_json(asdict(summary))
    else:
        counts = {**summary.counts, "files": summary.files}
        listed = ", ".join(f"{what}: {count:,}" for what, count in counts.items())
        text = f"{done} the arena as of {summary.made_at} ({listed})."
        (err if to_stderr else out).print(text, soft_wrap=True)
    if summary.missing:
        names = printable(", ".join(summary.first_missing))
        err.print(
            f"The backup lacks files that the store had lost: {summary.missing:,}, such as {names}."
            " Check CARDPIT_FILE_STORE, or take them from an earlier backup.",
            style="yellow",
        )
