"""`cardpit up` from an installation outside the checkout."""

import subprocess
import sys

import httpx
import pytest

from tests import bots
from tests.e2e.arenas import User


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
def test_an_installed_arena_does_the_whole_job(services, pytestconfig, source):
    root, venv = pytestconfig.rootpath, services.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    package = f"git+{root.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", services.folder, root], check=True)
        (package,) = services.folder.glob("*.whl")
    # Compiling every module, used or not, would be most of the time that this test takes.
    install = [venv / "bin/pip", "install", "-q", "--no-compile", "-c", root / "requirements.txt"]
    subprocess.run([*install, package], check=True)

    _, address = services.up(cardpit=venv / "bin/cardpit")
    user = User(address)
    assert user.rating(user.upload(bots.CAUTIOUS, ["hearts"]), "hearts")["matches"] >= 1
    for page in ("", "games/hearts/", "api/docs/", "static/admin/css/base.css"):
        assert httpx.get(address + page, trust_env=False).status_code == 200
