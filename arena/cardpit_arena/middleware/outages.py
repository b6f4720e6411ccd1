"""Django middleware for what watches over the arena, and for when a part of it is down."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import resolve

from cardpit_arena.common.error_responses import refuse
from cardpit_arena.common.outages import describe, is_outage

log = logging.getLogger(__name__)

PROBES = ("/healthz", "/metrics")
UNAVAILABLE = "The arena cannot use its database or its file store just now. Try again shortly."


@dataclass
class Probes:
    """Load balancers and Prometheus call by address, so these answer to any host name."""

    get_response: Callable[[HttpRequest], HttpResponseBase]

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        view = resolve(request.path).func if request.path in PROBES else self.get_response
        return view(request)


@dataclass
class Outages:
    """Answers 503 and not 500, which tells a client that asking again is worth while."""

    get_response: Callable[[HttpRequest], HttpResponseBase]

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return unavailable(request.path, error) if is_outage(error) else None


def unavailable(path: str, error: Exception) -> HttpResponse:
    log.error("A request could not be served. %s", describe(error))
    response = refuse(path, 503, "unavailable", UNAVAILABLE)
    response["Retry-After"] = "5"
    return response
