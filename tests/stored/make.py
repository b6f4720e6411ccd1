"""Saves a small arena as this release stores it: `python -m tests.stored.make`.

Its folder is named after the version, and is replaced each time. So run it only before that version
is released, since later ones have to open it as it is. The matches are really played, in the
sandbox.
"""

import json
import os
import tarfile
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import django


def main():
    folder = Path(__file__).with_name(version("cardpit"))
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
        folder.mkdir(exist_ok=True)
        (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        with (folder / "arena.backup").open("wb") as file:
            back_up(file)
        connection.close()  # which folds the write-ahead log into the database
        with tarfile.open(folder / "data.tar.xz", "w:xz") as tar:
            for part in ("cardpit.sqlite3", "files"):
                tar.add(Path(data, part), part)


if __name__ == "__main__":
    main()
