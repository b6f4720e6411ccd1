"""The SDK's wheel. tests/e2e/test_start.py installs it, and test_platforms.py resolves it."""

import ast
import csv
import os
import shutil
import subprocess
import sys
import tomllib
from base64 import urlsafe_b64decode
from email import message_from_bytes
from hashlib import sha256
from importlib.metadata import distribution, packages_distributions, version
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from cardpit_arena.kit.wheel import assemble, sdk_wheel
from tests.arena.api.client import V1

ROOT = Path(__file__).parents[3]
PACKAGES = {"cardpit", "cardpit_engine"}


def files_of(wheel):
    archive = ZipFile(BytesIO(wheel.content))
    return {name: archive.read(name) for name in archive.namelist()}


def metadata(field):
    (text,) = (text for name, text in files_of(sdk_wheel()).items() if "/METADATA" in name)
    return message_from_bytes(text).get_all(field)


def requirements():
    return set(map(Requirement, metadata("Requires-Dist")))


def test_anyone_can_fetch_the_wheel_that_the_api_describes(client, db):
    sdk = client.get(f"{V1}/sdk/").json()
    name, found, _, tags = parse_wheel_filename(sdk["url"].rpartition("/")[2])
    assert (name, str(found), str(*tags)) == ("cardpit-sdk", sdk["version"], "py3-none-any")
    assert found.public == version("cardpit")
    assert sdk["url"].startswith("http://testserver/")
    assert sha256(client.get(sdk["url"]).getvalue()).hexdigest() == sdk["sha256"]


def test_no_other_version_is_served(client, db):
    assert client.get("/sdk/cardpit_sdk-0.1.0-py3-none-any.whl").status_code == 404


def test_it_holds_the_engine_and_the_sdk_and_nothing_else():
    git = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "engine", "sdk"]
    listed = subprocess.check_output(git, cwd=ROOT, text=True).splitlines()
    expected = {path.partition("/")[2] for path in listed if (ROOT / path).exists()}
    assert {name for name in files_of(sdk_wheel()) if ".dist-info/" not in name} == expected


def test_its_record_lists_every_file_and_it_carries_the_licence():
    files, about = files_of(sdk_wheel()), f"cardpit_sdk-{sdk_wheel().version}.dist-info"
    *rows, last = csv.reader(files.pop(f"{about}/RECORD").decode().splitlines())
    assert last == [f"{about}/RECORD", "", ""]
    assert {
        name: (urlsafe_b64decode(digest.removeprefix("sha256=") + "="), int(size))
        for name, digest, size in rows
    } == {name: (sha256(content).digest(), len(content)) for name, content in files.items()}
    assert files[f"{about}/LICENSE"] == (ROOT / "LICENSE").read_bytes()


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_it_requires_just_what_its_modules_and_bots_import():
    sources = [text for name, text in files_of(sdk_wheel()).items() if name.endswith(".py")]
    imported = {module for source in sources for module in imported_by(source)}
    imported.add("grpc")  # which every arena offers to bots, so they need it at home too
    owners = packages_distributions()
    needed = {
        canonicalize_name(owners[module][0])
        for module in imported - PACKAGES - sys.stdlib_module_names
    }
    assert {one.name for one in requirements()} == needed, "see SDK_DEPENDENCIES in kit/wheel.py"


def test_its_requirements_are_those_of_the_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extra = {Requirement(f"{one}; extra == 'rl'") for one in project["optional-dependencies"]["rl"]}
    assert requirements() - set(map(Requirement, project["dependencies"])) == extra
    assert metadata("Provides-Extra") == ["rl"]


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "here/package"
    folder.mkdir(parents=True)
    for name in ("a.py", "b.py"):
        (folder / name).write_text("old")
    return folder


def wheel_of(folder):
    return assemble(distribution("cardpit"), [folder])


def test_the_same_files_give_the_same_bytes_wherever_they_are(package, tmp_path):
    other = shutil.copytree(package, tmp_path / "there/package")
    os.utime(other / "a.py", (1e9, 1e9))
    (other / "b.py").chmod(0o700)
    (other / "__pycache__").mkdir()
    for stray in ("__pycache__/a.cpython-311.pyc", ".env", ".a.py.swp", "a.py~", "a.py.orig"):
        (other / stray).write_text("stray")
    assert wheel_of(other) == wheel_of(package)


def test_a_changed_file_changes_the_version_so_that_pip_installs_it(package):
    before = wheel_of(package)
    (package / "a.py").write_text("new")
    assert wheel_of(package).version != before.version
