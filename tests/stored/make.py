"""Saves a small arena as this release stores it: `python -m tests.stored.make NAME`.

Run it when a release changes how anything is stored. What is already saved is never made again,
since later releases have to open it as it is. The matches are really played, in the sandbox.
"""

import json
import os
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import django


def main(name):
    if (folder := Path(__file__).with_name(name)).exists():
        sys.exit(f"{folder} exists, and must stay as it is. Choose a new name.")
    for variable in [one for one in os.environ if one.startswith(("CARDPIT_", "DATABASE_URL"))]:
        del os.environ[variable]
    with TemporaryDirectory() as data:
        os.environ.update(DJANGO_SETTINGS_MODULE="cardpit_arena.settings", CARDPIT_DATA_DIR=data)
        django.setup()
        from django.core.management import call_command
        from django.db import connection

        from cardpit_arena.maintenance.backup import back_up
        from tests.stored.history import create_history

        call_command("migrate", verbosity=0)
        expected = create_history()
        folder.mkdir()
        (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        with (folder / "arena.backup").open("wb") as file:
            back_up(file)
        connection.close()  # which folds the write-ahead log into the database
        with tarfile.open(folder / "data.tar.xz", "w:xz") as tar:
            for part in ("cardpit.sqlite3", "files"):
                tar.add(Path(data, part), part)


if __name__ == "__main__":
    main(*sys.argv[1:])
