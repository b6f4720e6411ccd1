"""`cardpit convert`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cardpit.cli.common.console import FAILED, checking_setup, err, fail
from cardpit.cli.common.files import atomic_write, open_input
from cardpit_engine.errors import BadRecord
from cardpit_engine.formats.converting import Conversion
from cardpit_engine.formats.files import FileFormat


class OutputFormat(StrEnum):
    PHH = "phh"
    PBN = "pbn"


def convert(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A poker or bridge match record.")],
    to: Annotated[OutputFormat, typer.Option(case_sensitive=False, help="The format to write.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Write a match record as PHH (poker) or PBN (bridge), for other programs to read."""
    with open_input(path) as file, checking_setup():
        if output and output.exists() and output.samefile(path):
            fail("--output would replace the record itself; choose another name")
        try:
            conversion = Conversion(file, FileFormat[to.name])
            with atomic_write(output) as target:
                (target or sys.stdout.buffer).writelines(map(str.encode, conversion.text()))
        except BadRecord as error:
            fail(f"{path}: {error}", FAILED)
    if output and output.suffix.lower() == ".phh":
        err.print("Other programs expect a file of numbered hands to end in .phhs.")
    if count := conversion.under_house_rules:
        err.print(
            f"{count:,} of {conversion.written:,} hands turn on a rule that PokerKit has otherwise,"
            " so it may refuse them or reach other stacks. Their _house_rules field says which."
        )
