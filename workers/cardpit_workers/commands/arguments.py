"""The options that several of the server's commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None,
    typer.Option(
        help="Where the database and files are kept. Default: $CARDPIT_DATA_DIR, or ./cardpit-data."
    ),
]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
Host = Annotated[str, typer.Option(help="The address to listen on.")]


def use_data_dir(data_dir: Path | None) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardpit_arena.settings")
    if data_dir:
        os.environ["CARDPIT_DATA_DIR"] = str(data_dir)
