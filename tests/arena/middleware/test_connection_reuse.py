from io import BytesIO

import pytest
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.http import HttpResponse

from cardpit_arena.middleware.connection_reuse import ConnectionReuseMiddleware
from tests.arena.lifecycle.test_races import at_once


@pytest.mark.django_db(transaction=True)
def test_requests_in_different_threads_share_a_connection_with_either_database():
    used = []

    def view(request):
        connection.ensure_connection()
        used.append(connection.connection)
        return HttpResponse()

    middleware = ConnectionReuseMiddleware(view)
    request = ASGIRequest({"method": "GET", "path": "/"}, BytesIO())
    for _ in range(2):
        at_once(middleware, [request])
    first, second = used
    try:
        assert first is second
        assert first.execute("SELECT 1").fetchone() == (1,)
    finally:
        first.close()
