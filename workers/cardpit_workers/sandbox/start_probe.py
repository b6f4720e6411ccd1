"""Starts a Python bot, forked or afresh, and prints as JSON any failure and why it was not forked.

The bot must exit as it loads, since it has no referee. This runs as a process of its own, since
one that starts sandboxes adopts their orphans.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from cardpit.referee.processes import Program
from cardpit.runtimes.limits import Limits
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.probes import ProbeFailed, wait_for_output


def main(start: str, entry: str, hidden: str, packages: str) -> None:
    file, failure = Path(entry), None
    socket = file.parent.with_name("unused-socket")
    socket.touch()
    with closing(Sandbox([Path(hidden)], Path(packages) if packages else None)) as sandbox:
        if start == "afresh":
            sandbox.why_not_forking = "the probe is of a fresh start"
        try:
            wait_for_output(sandbox(Program(file.parent, file.name), socket, Limits()))
        except (ProbeFailed, OSError) as error:
            failure = str(error)
    print(json.dumps([failure, sandbox.why_not_forking]))


if __name__ == "__main__":
    main(*sys.argv[1:])
