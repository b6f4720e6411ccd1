"""A client that openapi-python-client generates from the schema, run against every route.

The calls are those of `route_table.API`, so a route that is listed there is covered here.
If nobody there gets it to succeed, give it a line in `SUCCESSES`.
"""

import re
import shutil
import subprocess
import sys
from importlib import import_module
from typing import NamedTuple
from urllib.parse import parse_qsl

import httpx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.handlers.wsgi import WSGIHandler

from cardpit_arena.accounts.services import issue_token
from cardpit_arena.contests.models import Contest, Team
from tests.arena.api.client import V1
from tests.arena.api.operations import own_fields
from tests.arena.contests.factories import make_team
from tests.arena.factories import PASSWORD, new_version, passed, ready_version
from tests.arena.rosters.factories import CLASS
from tests.arena.route_table import API, CALLERS
from tests.arena.test_every_route import arena as arena
from tests.arena.test_every_route import body_for, rolled_back
from tests.arena.tournaments import contest_factories as contests

pytestmark = pytest.mark.slow
PACKAGE = "generated_cardpit_client"


def superseded(arena):
    old = ready_version(arena.users["owner"], "idle")
    passed(new_version(old.bot))
    return {"bot": old.bot_id, "version": old.pk}


def as_a_player(arena):
    team = make_team(Contest.objects.get(pk=arena.ids["course"]), arena.users["other"])
    return {"caller": "other", "code": Team.objects.exclude(pk=team.pk).latest("id").code}


def with_an_entry(arena):
    course = Contest.objects.get(pk=arena.ids["course"])
    entry = contests.add_entry(course, None, "reference")
    return {"entry": entry.pk, "version": entry.version_id}


def gauntlet(arena, *, waiting):
    contest = contests.closed_contest(arena.users["owner"], "ada")
    if waiting:
        contests.extend(contest, "ada")
    started = contests.gauntlet_in(contest)
    return {"cup": (started if waiting else contests.grade_all(started)).pk}


# What makes the owner's call succeed. Each may return other ids, fields or a `caller`.
SUCCESSES = {
    "POST /auth/token/": lambda _: {"username": "owner", "password": PASSWORD},
    "POST /me/deletion/": lambda _: {"caller": "other", "username": "other", "password": PASSWORD},
    "PATCH /me/notifications/{notification}/": lambda _: {"read": True},
    "GET /matches/{played}/tables/": lambda _: None,  # which has a real record
    "DELETE /bots/{bot}/versions/{version}/file/": superseded,
    "POST /tournaments/{cup}/rerun/": lambda arena: gauntlet(arena, waiting=False),
    "POST /tournaments/{cup}/stop_waiting/": lambda arena: gauntlet(arena, waiting=True),
    "POST /contests/{class}/roster/": lambda _: {
        "file": SimpleUploadedFile("a.csv", CLASS.encode())
    },
    "POST /contests/{course}/invitations/": lambda _: {"username": "staff"},
    "PATCH /contests/{course}/entries/{entry}/": with_an_entry,
    "POST /contests/{course}/teams/join/": as_a_player,
    "POST /contests/{course}/teams/leave/": as_a_player,
}


class Operation(NamedTuple):
    """One of the schema's operations, and the generated module that calls it."""

    method: str
    path: str
    spec: dict

    def arguments_in(self, method, path):
        """The path's parameters, or None if it is another operation's."""
        found = re.fullmatch(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", self.path), path)
        return found.groupdict() if found and method == self.method else None

    @property
    def module(self):
        return import_module(f"{PACKAGE}.api.{self.spec['tags'][0]}.{self.spec['operationId']}")


@pytest.fixture
def operations(client, db, tmp_path, monkeypatch):
    """Generates the client, without formatting it, and makes it importable."""
    if not (generator := shutil.which("openapi-python-client")):
        pytest.skip("openapi-python-client is missing: run scripts/test-tools")
    served, path = client.get("/api/schema/?format=json"), tmp_path / "schema.json"
    path.write_bytes(served.content)
    (tmp_path / "config.yml").write_text("post_hooks: []")
    options = "--meta=none", "--fail-on-warning", "--config=config.yml", f"--output-path={PACKAGE}"
    subprocess.run([generator, "generate", f"--path={path}", *options], check=True, cwd=tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    found = [
        Operation(method.upper(), route, spec)
        for route, methods in served.json()["paths"].items()
        for method, spec in methods.items()
    ]
    # So that `tournaments/join/` is not taken for `tournaments/{id}/`.
    yield sorted(found, key=lambda operation: operation.path.count("{"))
    for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
        del sys.modules[name]


@pytest.fixture
def call(operations, arena, open_connection):
    """Makes a call through the generated client. Returns its operation and its response."""
    generated = import_module(PACKAGE)
    transport = httpx.WSGITransport(WSGIHandler())

    def call(key, user, changes=None, **arguments):
        method, url = key.format(**arena.ids | (changes or {})).split()
        path, _, query = (V1 + url).partition("?")
        operation = next(one for one in operations if one.arguments_in(method, path) is not None)
        arguments |= operation.arguments_in(method, path)
        arguments |= {name: typed(operation, name, value) for name, value in parse_qsl(query)}
        if "requestBody" in operation.spec:
            fields = own_fields(method, path, body_for(path, arena) | (changes or {}))
            arguments["body"] = body_of(operation, fields)
        options = {"raise_on_unexpected_status": True, "httpx_args": {"transport": transport}}
        if user:
            client = generated.AuthenticatedClient(
                "http://testserver", issue_token(user), **options
            )
        else:
            client = generated.Client("http://testserver", **options)
        return operation, operation.module.sync_detailed(client=client, **arguments)

    return call


def model(reference):
    return getattr(import_module(f"{PACKAGE}.models"), reference["$ref"].rpartition("/")[2])


def typed(operation, name, value):
    """A query parameter's value, as the generated function takes it."""
    hint = operation.module.sync_detailed.__annotations__[name]
    kinds = getattr(hint, "__args__", [hint])
    return next((kind(value) for kind in kinds if hasattr(kind, "__members__")), value)


def body_of(operation, fields):
    (content,) = operation.spec["requestBody"]["content"].values()
    file = fields.get("file")
    body = model(content["schema"]).from_dict(fields | ({"file": file.read()} if file else {}))
    if file:
        body.file.file_name = file.name
    return body


def check_parsed(response, key):
    """The client has made of the answer what its type calls for, and has lost none of it."""
    parsed, kind = response.parsed, response.headers.get("Content-Type", "")
    if response.status_code in (204, 304):
        assert parsed is None, key
    elif kind.startswith("text/"):
        assert parsed == response.content.decode(), key
    elif kind == "application/json":
        assert (type(parsed).__name__ == "Error") == (response.status_code >= 400), key
        assert (
            parsed.to_dict().keys() == httpx.Response(200, content=response.content).json().keys()
        )
    else:
        assert parsed.payload.read() == response.content, key


def calls():
    """Each route's key, a caller, the statuses that it may get, and what to prepare first."""
    for key, statuses in API.items():
        if key != "GET /nowhere/" and 405 not in statuses:
            for status, caller in dict(zip(statuses, CALLERS, strict=True)).items():
                yield key, caller, [status], lambda _: None
    for key, prepare in SUCCESSES.items():
        yield key, "owner", range(200, 300), prepare


def test_a_generated_client_can_call_every_route(operations, call, arena):
    never_succeeded, wrong = {(one.method, one.path) for one in operations}, {}
    for key, caller, statuses, prepare in calls():
        with rolled_back():
            changes = prepare(arena) or {}
            operation, response = call(key, arena.users[changes.get("caller", caller)], changes)
        check_parsed(response, key)
        if response.status_code not in statuses:
            wrong[key, caller] = response.status_code, response.content
        if response.status_code < 300:
            never_succeeded.discard((operation.method, operation.path))
    assert wrong == {}
    assert never_succeeded == set(), "list it in route_table.API, and if need be in SUCCESSES"

    _, board = call("GET /games/hearts/ratings/", None)
    _, again = call("GET /games/hearts/ratings/", None, if_none_match=board.headers["ETag"])
    assert again.status_code == 304
