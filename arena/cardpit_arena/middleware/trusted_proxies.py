"""Reads the client's address and scheme from the headers of the operator's proxies."""

from django.conf import settings
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from cardpit_arena.common.error_responses import simple_error_response
from cardpit_arena.middleware.base import Application, Receive, Scope, Send, send_response


class TrustedProxies:
    """ASGI middleware. Accepts X-Forwarded-For and X-Forwarded-Proto only from CARDPIT_PROXIES."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self._read_headers: Application = ProxyHeadersMiddleware(
            self._reject_unlisted_proxy,  # type: ignore[arg-type]
            settings.PROXIES,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._read_headers(scope, receive, send)

    async def _reject_unlisted_proxy(self, scope: Scope, receive: Receive, send: Send) -> None:
        claims_tls = (b"x-forwarded-proto", b"https") in scope.get("headers", ())
        if not (settings.SECURE_SSL_REDIRECT and claims_tls and scope["scheme"] == "http"):
            return await self._application(scope, receive, send)
        # Django would redirect to HTTPS for ever, and leave the operator to guess why.
        proxy = (scope.get("client") or ["an unknown address"])[0]
        message = f"This came through a proxy at {proxy}, which CARDPIT_PROXIES does not list."
        return await send_response(
            simple_error_response(scope["path"], 400, "proxy", message), send
        )
