import pytest

from cardpit_arena.web.views import games
from tests.arena.web.client import visitor, words

HUGE = 10**30


@pytest.mark.parametrize(
    "page",
    [
        *("/nowhere/", "/games/chess/", "/bots/0/", f"/bots/{HUGE}/", f"/matches/{HUGE}/"),
        *("/matches/?game=chess", "/matches/?before=x", f"/matches/?bot={HUGE}"),
    ],
)
def test_what_does_not_exist_gets_the_404_page(db, client, page):
    response = client.get(page)
    assert response.status_code == 404
    assert "No such page" in words(response)


def test_a_form_without_its_csrf_token_changes_nothing(owner):
    response = visitor(owner, enforce_csrf_checks=True).post("/account/")
    assert response.status_code == 403
    assert "That form has expired" in words(response)
    assert not owner.auth_token_set.exists()


def test_an_unknown_host_name_is_explained(db, client, caplog):
    response = client.get("/", headers={"Host": "arena.example"})
    assert response.status_code == 400
    assert "CARDPIT_ALLOWED_HOSTS" in words(response)
    (line,) = caplog.records
    assert (line.levelname, line.exc_info) == ("WARNING", None)
    assert "'arena.example' to CARDPIT_ALLOWED_HOSTS" in line.getMessage()


def test_a_failure_of_ours_gets_the_500_page_and_gives_nothing_away(owner, monkeypatch):
    def fail(*wanted):
        raise OSError("/srv/disk is full")

    monkeypatch.setattr(games, "leaderboard", fail)
    response = visitor(owner, raise_request_exception=False).get("/games/hearts/")
    assert response.status_code == 500
    assert "through no fault of yours" in words(response)
    assert "/srv/disk" not in response.text
