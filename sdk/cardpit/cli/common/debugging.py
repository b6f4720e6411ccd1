"""Makes the command's own process a fit place to run a bot."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout

import typer

from cardpit.cli.common.console import err
from cardpit.referee.match import Entrant
from cardpit.referee.output import printable
from cardpit.referee.processes import ENVIRONMENT, Program

OWN_PROCESS = object()
"""The context's `obj` when the command is the whole program, and not called from another."""


@contextmanager
def hosting(entrants: Sequence[Entrant], as_json: bool) -> Iterator[None]:
    """Bots print as they go: to standard error, if standard output is for JSON."""
    for one in entrants:
        if isinstance(one.bot, Program) and one.bot.runtime != "python":
            name = printable(one.name)
            err.print(f"{name} is not Python, so it runs as usual: in a process, on the clock.")
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        yield


def hash_as_bots_do(context: typer.Context) -> None:
    """A bot's process has PYTHONHASHSEED=0, which decides the order of a set of cards.

    Only a new interpreter can change it, so the command starts again, in the same process.
    """
    if os.environ.get("PYTHONHASHSEED") == "0" or context.obj is not OWN_PROCESS:
        return
    if sys.gettrace() or {"pdb", "pydevd", "debugpy"} & sys.modules.keys():
        # Starting again would shake the debugger off.
        err.print("Set PYTHONHASHSEED=0 for your debugger, or sets will not be in a match's order.")
        return
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | ENVIRONMENT)
