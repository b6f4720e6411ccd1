import re

import pytest

from cardpit_arena.accounts.models import User
from cardpit_arena.accounts.services import issue_token
from tests.arena.factories import PASSWORD
from tests.arena.web.client import visitor, words

NEWCOMER = {"username": "newcomer", "password": PASSWORD, "again": PASSWORD}


def is_logged_in(client):
    return client.get("/account/").status_code == 200


def works(token):
    headers = {"Authorization": f"Bearer {token}"}
    return visitor().get("/api/v1/bots/", headers=headers).status_code == 200


def test_signing_up_logs_in_and_leads_to_the_upload_page(db, client):
    assert client.post("/signup/", NEWCOMER).url == "/upload/"
    assert is_logged_in(client)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"username": "OWNER"}, "That username is taken"),
        ({"username": "two words"}, "Use letters, digits"),
        ({"password": "short", "again": "short"}, "too short"),
        ({"again": "another password"}, "The two passwords differ"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(client, owner, change, advice):
    form = NEWCOMER | change
    response = client.post("/signup/", form)
    assert advice in words(response)
    assert f'value="{form["username"]}"' in response.text
    assert list(User.objects.all()) == [owner]


@pytest.mark.parametrize("wanted", ["/games/?a=b", "https://example.com/", "//example.com/"])
def test_next_is_followed_only_within_the_site(db, wanted):
    for page, usual in (("/signup/", "/upload/"), ("/login/", "/account/")):
        response = visitor().post(page, NEWCOMER | {"next": wanted})
        assert response.url == (usual if "example" in wanted else wanted)


def test_next_survives_the_step_from_login_to_sign_up(db, client):
    login = client.get("/upload/?game=hearts", follow=True)
    signup = client.get(re.search(r'href="(/signup/\?[^"]+)"', login.text)[1])
    assert 'name="next" value="/upload/?game=hearts"' in signup.text


def test_logging_out_takes_a_post(owner):
    client = visitor(owner)
    client.get("/logout/")
    assert is_logged_in(client)
    client.post("/logout/")
    assert not is_logged_in(client)


def test_guessing_locks_out_even_the_right_password(client, owner, settings):
    guess = {"username": "owner", "password": "wrong"}
    for _ in range(settings.AXES_FAILURE_LIMIT - 1):
        assert "the password is wrong" in words(client.post("/login/", guess))
    for password in ("wrong", PASSWORD):
        response = client.post("/login/", guess | {"password": password})
        assert response.status_code == 429
        assert "Leave it for 15 minutes" in words(response)
    assert not is_logged_in(client)


def test_a_token_is_shown_once(owner):
    client = visitor(owner)
    response = client.post("/account/")
    token = re.search(r'id="token"[^>]*>(\w+)<', response.text)[1]
    assert works(token)
    assert "no-store" in response["Cache-Control"]
    assert token not in client.get("/account/").text


def test_a_token_is_revoked_by_its_owner_alone_and_spares_the_rest(owner, other):
    token = issue_token(owner)
    form = {"digest": owner.auth_token_set.get().digest}
    spared = issue_token(owner)
    for user, sent in ((None, form), (other, form), (owner, {})):
        visitor(user).post("/account/revoke/", sent)
        assert works(token)
    visitor(owner).post("/account/revoke/", form)
    assert (works(token), works(spared)) == (False, True)


def test_closed_registration_points_to_the_organiser_and_is_linked_nowhere(db, client, settings):
    settings.REGISTRATION_OPEN = False
    for response in client.get("/signup/"), client.post("/signup/", NEWCOMER):
        assert response.status_code == 403
        assert "Ask them for a sign-in link" in words(response)
    assert not User.objects.exists()
    for page in "/", "/login/", "/games/hearts/":
        assert "/signup/" not in client.get(page).text


def test_changing_a_password_takes_the_old_one_and_keeps_the_session(owner):
    client = visitor(owner)
    form = {"new_password1": "a pair of black eights", "new_password2": "a pair of black eights"}
    refused = client.post("/account/password/", form | {"old_password": "wrong"})
    assert "entered incorrectly" in words(refused)
    client.post("/account/password/", form | {"old_password": PASSWORD})
    owner.refresh_from_db()
    assert owner.check_password(form["new_password1"])
    assert is_logged_in(client)
