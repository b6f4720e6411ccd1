"""The bots that `cardpit new` writes. Each runtime's templates are in the folder of its name."""

from pathlib import Path

from cardpit.archives.paths import MANIFEST
from cardpit.runtimes.base import Runtime
from cardpit_engine.games import descriptions

TEMPLATES = Path(__file__).parent
UPLOAD_SETTINGS = """\
# `cardpit upload` enters the bot in these games, under this folder's name or else `name = "..."`.
games = ["{game}"]
"""


def starter_for(game: str, runtime: Runtime) -> dict[str, bytes]:
    """The starter's files by name, the one to edit first. Raises BadSetup for an unknown game."""
    files = runtime.starter(TEMPLATES / runtime.name, descriptions.describe(game))
    files[MANIFEST] += f"\n{UPLOAD_SETTINGS.format(game=game)}".encode()
    return files
