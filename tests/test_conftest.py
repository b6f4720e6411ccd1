"""The hooks in conftest.py and the slices, tried on small test files in another pytest."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import slices

SKIPS = """
import pytest

@pytest.mark.skipif(True, reason="needs Node")
def test_marked(): pass

def test_called(): pytest.skip("weed is not installed")

@pytest.mark.xfail
def test_known_to_fail(): assert False

@pytest.mark.django_db(transaction=True)
def test_only_on_postgresql(): pytest.skip("SQLite takes text of any length")
"""
DATABASE_TESTS = """
import pytest

@pytest.mark.django_db(transaction=True)
def test_marked(): pass

def test_with_the_fixture(transactional_db): pass

@pytest.mark.django_db
def test_rolled_back(): pass

def test_in_a_browser(transactional_db, live_server): pass
"""
SLICED = """
import pytest
from tests import slices

@pytest.mark.parametrize("number", slices.choose(range(10**9), 1, "key"))
def test_fails(number): assert False
"""


@pytest.fixture
def run(tmp_path):
    """Returns the output of pytest on this source, in a folder with no `.git`."""
    (folder := tmp_path / "tests").mkdir()
    for name in ("conftest.py", "slices.py"):
        shutil.copy(Path(__file__).with_name(name), folder)

    def run(source, *arguments, path="test_it.py", **env):
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(source)
        env |= {"PATH": os.environ["PATH"], "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-m", "pytest", "tests", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout

    return run


@pytest.mark.parametrize(
    ("env", "summary"),
    [
        ({}, "3 skipped, 1 xfailed"),
        ({"CI": "true"}, "1 failed, 1 skipped, 1 xfailed, .*1 error"),
        ({"CI": "true", "DATABASE_URL": "postgres://"}, "2 failed, 1 xfailed, .*1 error"),
    ],
)
def test_in_ci_a_skip_fails_unless_the_test_runs_again_on_postgresql(run, env, summary):
    assert re.search(f"= {summary}", run(SKIPS, path="arena/test_it.py", **env))


def test_in_ci_a_test_outside_the_folders_that_run_on_postgresql_may_not_skip(run):
    assert "= 2 failed, 1 xfailed" in run(SKIPS, path="e2e/test_it.py", CI="true")


def test_in_ci_a_skipped_file_fails(run):
    output = run("import pytest; pytest.importorskip('not_installed')", CI="true")
    assert "no test may skip" in output
    assert "1 error" in output


def test_tests_that_commit_are_marked_transactional(run):
    output = run(DATABASE_TESTS, "--collect-only", "-m", "transactional")
    assert re.findall(r"<Function (\w+)>", output) == ["test_marked", "test_with_the_fixture"]


def test_the_commit_chooses_the_slice_and_a_failure_says_how_to_repeat_it(run, tmp_path):
    def git(*arguments):
        command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.org", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]})

    def slice_and_test(**env):
        output = run(SLICED, **env)
        name, test = re.search(rf"{slices.VARIABLE}=(\w+) \S+pytest '(.*)'", output).groups()
        assert f"slice: repeat it with {slices.VARIABLE}={name}\n" in output
        return name, test

    without_git = slice_and_test()
    git("init", "-q")
    git("commit", "-q", "--allow-empty", "-m", "First")
    name, test = slice_and_test()
    assert git("rev-parse", "HEAD").decode().startswith(name)
    assert test != without_git[1]
    assert slice_and_test(**{slices.VARIABLE: without_git[0]}) == without_git
