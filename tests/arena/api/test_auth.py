import pytest
from django.conf import settings
from knox.models import AuthToken

from tests.arena.api.client import V1, api, refused
from tests.arena.factories import PASSWORD

pytestmark = pytest.mark.django_db


def log_in(username="owner", password=PASSWORD, route="token", client=None, **extra):
    credentials = {"username": username, "password": password}
    return (client or api()).post(f"{V1}/auth/{route}/", credentials, **extra)


def works(token):
    return api(token=token).get(f"{V1}/bots/").status_code == 200


def test_registering_gives_a_token_that_is_stored_only_as_a_hash():
    response = log_in("newcomer", route="register")
    token = response.json()["token"]
    assert response.status_code == 201
    assert works(token)
    assert not works(token[:-1] + "x")
    assert token not in str(AuthToken.objects.values().get())


def test_closed_registration_refuses_newcomers_and_lets_members_in(owner, settings):
    settings.REGISTRATION_OPEN = False
    response = log_in("newcomer", route="register")
    assert refused(response) == (403, None)
    assert "Registration is closed" in response.text
    assert log_in("newcomer").status_code == 401
    assert works(log_in().json()["token"])


@pytest.mark.parametrize(
    ("username", "password", "field"),
    [
        ("OWNER", PASSWORD, "username"),
        ("two words", PASSWORD, "username"),
        ("\N{CYRILLIC SMALL LETTER O}wner", PASSWORD, "username"),
        ("x" * 65, PASSWORD, "username"),
        ("fresh", "short", "password"),
        ("fresh", "password123", "password"),
    ],
)
def test_registering_refuses_bad_credentials(owner, username, password, field):
    assert refused(log_in(username, password, "register")) == (400, field)


def test_logging_in_ignores_the_case_of_the_name_only(owner):
    assert works(log_in("OwNeR").json()["token"])
    assert refused(log_in(password=PASSWORD.upper())) == (401, None)


def test_guessing_locks_that_name_at_that_address_alone(owner, other):
    for guess in range(settings.AXES_FAILURE_LIMIT):
        log_in("OWNER" if guess % 2 else "owner", "wrong")
    locked = log_in()
    assert (refused(locked), locked["Retry-After"]) == ((429, None), "900")
    assert log_in(REMOTE_ADDR="192.0.2.7").status_code == 200
    assert log_in("other").status_code == 200


def test_tokens_are_revoked_singly_or_all_together(owner, other):
    first, second, third = (log_in().json()["token"] for _ in range(3))
    others = log_in("other").json()["token"]
    assert api(token=first).delete(f"{V1}/auth/token/").status_code == 204
    assert [works(token) for token in (first, second, third)] == [False, True, True]
    assert api(token=second).delete(f"{V1}/auth/tokens/").status_code == 204
    assert [works(token) for token in (second, third, others)] == [False, False, True]
    assert log_in(client=api(token=first)).status_code == 200


def test_a_deactivated_user_is_shut_out(owner):
    token = log_in().json()["token"]
    owner.is_active = False
    owner.save()
    assert not works(token)
    assert refused(log_in()) == (401, None)


def test_a_browser_session_cannot_write_without_its_csrf_token(owner):
    browser = type(api())(enforce_csrf_checks=True)
    browser.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    assert refused(browser.post(f"{V1}/matches/")) == (403, None)
