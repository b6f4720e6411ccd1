import pytest
from django.db import OperationalError, connection

from tests.arena.api.client import api, upload
from tests.arena.submissions.forms import browser, form_at


def down(*_, **__):
    raise OperationalError("no route to db.internal")


@pytest.mark.parametrize("path", ["/healthz", "/metrics", "/matches/", "/api/v1/matches/"])
def test_without_the_database_the_answer_is_503(client, db, path):
    with connection.execute_wrapper(down):
        response = client.get(path)
    assert response.status_code == 503
    assert "db.internal" not in response.text


def test_a_user_who_is_logged_in_gets_503_too(owner):
    client = browser(owner)
    form = form_at(client, "/account/")
    with connection.execute_wrapper(down):
        answers = client.get("/matches/"), client.get("/api/v1/matches/"), form.send(client)
    assert [answer.status_code for answer in answers] == [503, 503, 503]


def test_an_upload_to_a_store_that_takes_no_files_gets_503(owner, settings):
    settings.MEDIA_ROOT.touch()
    response = upload(api(owner), "/bots/", name="first", games=["hearts"])
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert not owner.bots.exists()
