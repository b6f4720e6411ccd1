"""A measurement beside its target, as a row of a Markdown table."""

import os
import platform
import re
from pathlib import Path
from typing import NamedTuple

HEADING = "| Work | Measured | Target | Met | From |\n|---|--:|--:|---|---|"


class Row(NamedTuple):
    work: str
    figure: str
    target: str = ""
    met: bool | None = None
    source: str = ""
    """The absolute figures behind a ratio."""

    def __str__(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.work} | {self.figure} | {self.target} | {verdict} | {self.source} |"


def hardware() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    name = processor[1] if processor else platform.machine()
    return f"{len(os.sched_getaffinity(0))} cores of {name}, Python {platform.python_version()}"
