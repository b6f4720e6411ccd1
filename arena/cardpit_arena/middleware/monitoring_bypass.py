"""Serves /healthz and /metrics without the rest of the middleware."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve

from cardpit_arena.middleware.base import GetResponse

MONITORING_PATHS = ("/healthz", "/metrics")


@dataclass
class MonitoringBypassMiddleware:
    """Skips the check of ALLOWED_HOSTS, since load balancers and Prometheus call by IP address."""

    get_response: GetResponse

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path in MONITORING_PATHS:
            view: GetResponse = resolve(request.path).func
            return view(request)
        return self.get_response(request)
