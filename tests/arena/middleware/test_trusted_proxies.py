"""The arena behind a TLS proxy."""

import httpx
import pytest
from asgiref.sync import async_to_sync
from django.core.asgi import get_asgi_application

from cardpit_arena.middleware.trusted_proxies import TrustedProxies
from tests.arena.factories import PASSWORD

PROXY, STRANGER = "10.0.0.2", "10.9.9.9"


@pytest.fixture
def log_in(transactional_db, owner, settings):
    """Each call goes straight into the ASGI application, as if from `peer`."""
    settings.PROXIES, settings.AXES_FAILURE_LIMIT = ["10.0.0.0/24"], 2

    @async_to_sync
    async def call(peer, forwarded_for, password, **headers):
        transport = httpx.ASGITransport(TrustedProxies(get_asgi_application()), client=(peer, 1))
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post(
                "http://testserver/api/v1/auth/token/",
                json={"username": "owner", "password": password},
                headers={"X-Forwarded-For": forwarded_for, **headers},
            )

    return call


def test_logins_are_throttled_by_the_clients_address_and_not_the_proxys(log_in):
    # The proxy adds the address that it saw, after whatever the client claimed.
    for claimed in ("1.1.1.1", "2.2.2.2"):
        log_in(PROXY, f"{claimed}, 203.0.113.5", "wrong")
    assert log_in(PROXY, "203.0.113.5", PASSWORD).status_code == 429
    assert log_in(PROXY, "203.0.113.6", PASSWORD).is_success


def test_only_a_listed_proxy_is_believed(log_in):
    for claimed in ("203.0.113.1", "203.0.113.2"):
        log_in(STRANGER, claimed, "wrong")
    assert log_in(STRANGER, "203.0.113.3", PASSWORD).status_code == 429


def test_an_unlisted_proxy_is_named_and_not_redirected_for_ever(log_in, settings):
    settings.SECURE_SSL_REDIRECT = True
    over_tls = {"X-Forwarded-Proto": "https"}
    assert log_in(PROXY, "203.0.113.5", PASSWORD, **over_tls).is_success
    assert log_in(PROXY, "203.0.113.5", PASSWORD).status_code == 301
    refused = log_in(STRANGER, "203.0.113.5", PASSWORD, **over_tls)
    assert refused.status_code == 400
    assert f"{STRANGER}, which CARDPIT_PROXIES" in refused.text
