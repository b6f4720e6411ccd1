"""Builds the image, and plays in it with the rights that compose.yaml gives a worker.

`make test-image` runs this, and nothing else does. docs/operating.md has its settings.
"""

import json
import os
import re
import shutil
import subprocess
from contextlib import closing

import pytest

from tests import bots
from tests.deploy.config_files import DEPLOY
from tests.deploy.image_runners import ENGINE, Bubblewrap, Container, checked
from tests.waiting import eventually

BASE = os.environ.get("BASE")
RUNNER = {"container": Container, "bubblewrap": Bubblewrap}[os.environ.get("RUNNER", "container")]
IMAGE = "cardpit-test"
ENVIRONMENT = {
    "CARDPIT_FILE_STORE": "/srv/cardpit-files",
    "CARDPIT_BOT_PACKAGES": "/opt/cardpit/bot-packages",
    "CARDPIT_PASSWORD": "nine of hearts",  # for `cardpit login`
}
# Its trial fails unless it was forked from the bots' parent, and has the operator's package.
FORKED_BOT = bots.source(
    setup="""
        import six, traceback
        assert any("/forking/" in frame.filename for frame in traceback.extract_stack())
    """
)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Built from a copy of the checkout that has a plug-in in deploy/plugins."""
    root, context = DEPLOY.parent, tmp_path_factory.mktemp("context")
    copy = "git ls-files -z -co --exclude-standard | xargs -0 cp --parents -t"
    subprocess.run(["sh", "-c", f'{copy} "$0"', context], cwd=root, check=True)
    shutil.copytree(context / "examples/bounty_holdem", context / "deploy/plugins/bounty_holdem")
    dockerfile = context / "deploy/Dockerfile"
    bases = re.findall(r"(?m)^FROM (\S+)", dockerfile.read_text()) if BASE else []
    build = [
        *(ENGINE, "build", "--network=host", f"--file={dockerfile}", f"--tag={IMAGE}"),
        *(f"--build-context={base}=docker-image://{BASE}" for base in bases),
        "--build-arg=PLUGINS=./deploy/plugins/bounty_holdem",
        "--build-arg=BOT_REQUIREMENTS=six",
    ]
    checked([*build, context])
    return IMAGE


@pytest.fixture(scope="module")
def arena(image, tmp_path_factory):
    """Runs a command in the image, where `cardpit up` is running and `ada` has logged in."""
    with closing(RUNNER(image, ENVIRONMENT, tmp_path_factory.mktemp("arena"))) as runner:
        runner.start("cardpit", "up", "--workers", "1")
        service, log = runner.service, runner.log
        eventually(
            lambda: "Matches at once: " in log.read_text() or service.poll() is not None, 600
        )
        assert "Matches at once: 1" in log.read_text(), log.read_text()
        runner.run("cardpit", "login", "http://127.0.0.1:8000", "--register", "--username=ada")
        yield runner.run
        assert (runner.stop(), "Traceback" in log.read_text()) == (0, False), log.read_text()


def upload(arena, name, source, *games):
    arena("sh", "-c", f"cat >{name}.py", stdin=source)
    arena("cardpit", "upload", f"{name}.py", f"--name={name}", *(f"--game={g}" for g in games))


def play(arena, *arguments):
    match = json.loads(arena("cardpit", "challenge", *arguments, "--deals=2", "--json"))
    assert match["status"] == "finished"
    assert [one["fault"] for one in match["entrants"]] == [None, None], match


def test_it_is_confined_as_a_worker_is(arena):
    status = dict(re.findall(r"(\w+):\s+(\w+)", arena("cat", "/proc/self/status")))
    assert [status[name] for name in ("Uid", "NoNewPrivs", "Seccomp")] == ["10001", "1", "2"]
    assert int(status["CapBnd"], 16) == 0
    assert re.search(r"(?m)^\S+ / \S+ ro,", arena("cat", "/proc/mounts"))
    # The shipped profile lacks this call, which an engine's own allows.
    assert "not implemented" in arena("sh", "-c", "ionice 2>&1", status=1)


def test_the_doctor_finds_every_runtime_and_the_plug_in_and_nothing_wrong(arena):
    arena("python", "-c", "import psycopg, storages")
    found = {
        one["check"]: one for one in json.loads(arena("cardpit", "doctor", "--json"))["checks"]
    }
    assert {one["status"] for one in found.values()} == {"ok"}, found
    assert re.match("python .*, node .*, java .*, native ", found["runtimes"]["detail"])
    assert "bounty_holdem" in found["games"]["detail"]


def test_uploaded_python_bots_play_a_built_in_game_and_the_plug_ins(arena):
    games = "texas_holdem", "bounty_holdem"
    upload(arena, "forked", FORKED_BOT, *games)
    upload(arena, "plain", bots.source(), *games)
    for game in games:
        play(arena, game, "forked", "plain")


def test_a_node_bot_passes_its_trial_and_one_that_takes_too_much_memory_fails(arena):
    arena("cardpit", "new", "video_poker", "shark", "--language=node")
    arena("cardpit", "upload", "shark")
    with pytest.raises(AssertionError, match="512 MB"):
        upload(arena, "greedy", bots.source(setup="hoard = b'x' * 700 * 2**20"), "video_poker")
