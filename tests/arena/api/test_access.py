"""What each caller is shown. tests/arena/route_table.py has who may call what."""

import pytest

from cardpit_arena.lifecycle import steps
from tests.arena.api.client import V1, api, refused, results
from tests.arena.factories import (
    CRASH,
    ladder_match,
    new_version,
    play,
    ready_version,
    stored_files,
    trials,
)

CALLERS = ("anonymous", "other", "owner", "staff")


@pytest.fixture
def callers(other, owner, staff):
    return dict(zip(CALLERS, map(api, (None, other, owner, staff)), strict=True))


@pytest.fixture
def ids(owner, house):
    version = ready_version(owner)
    return {
        "bot": version.bot_id,
        "version": version.pk,
        "house": house["basic"].bot_id,
        "finished": play(ladder_match(version, house["basic"]), [CRASH, 0], ["mine", "theirs"]).pk,
        "running": steps.claim(ladder_match(version, house["basic"]).pk, "worker").match_id,
    }


@pytest.mark.parametrize("caller", CALLERS)
def test_a_traceback_is_for_the_owner_and_staff(callers, owner, caller):
    version = new_version(ready_version(owner).bot)
    trial = play(trials(version)[0], [CRASH, 0])
    client, trusted = callers[caller], caller in ("owner", "staff")

    fault = client.get(f"{V1}/matches/{trial.pk}/").json()["entrants"][0]["fault"]
    detail = CRASH.detail if trusted else None
    assert fault == {"kind": "crash", "table": 0, "turn": 3, "detail": detail}
    for shown in (
        results(client, "/bots/?owner=owner")[0]["latest_version"],
        results(client, f"/bots/{version.bot_id}/versions/")[0],
    ):
        assert CRASH.detail in shown["error"] if trusted else shown["error"] == "crash"


def test_logs_are_of_the_callers_own_bots(callers, ids):
    path = f"/matches/{ids['finished']}/logs/"
    mine = {"position": 0, "bot": ids["bot"], "version": ids["version"], "log": "mine"}
    assert results(callers["owner"], path) == [mine]
    assert [row["log"] for row in results(callers["staff"], path)] == ["mine", "theirs"]


def test_trials_are_listed_only_on_request_for_the_owner_and_staff(callers, ids):
    for client in callers.values():
        assert {match["kind"] for match in results(client, "/matches/")} == {"ladder"}
    counts = [len(results(client, "/matches/?kind=trial")) for client in callers.values()]
    assert counts == [0, 0, 1, 1]


def test_a_running_seed_reaches_nobody(callers, house):
    claim = steps.claim(ladder_match(*house.values()).pk, "worker")
    for client in callers.values():
        for path in ("/matches/", f"/matches/{claim.match_id}/"):
            text = client.get(V1 + path).text
            assert '"status":"running"' in text
            assert claim.seed not in text


def test_a_file_that_the_store_has_lost_is_said_to_be_missing(callers, ids, settings):
    for path in stored_files(settings):
        path.unlink()
    for route in ("/matches/{finished}/record/", "/bots/{bot}/versions/{version}/file/"):
        response = callers["owner"].get(V1 + route.format(**ids))
        assert refused(response) == (404, None)
        assert "missing from the arena's store" in response.text
