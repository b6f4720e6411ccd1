"""/metrics, for Prometheus. Every figure is read from the database, so any web process will do."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import get_args

from django.conf import settings
from django.db import Error
from django.db.models import Min
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client.exposition import generate_latest
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric

from cardpit_arena.common import addresses
from cardpit_arena.common.error_responses import simple_error_response
from cardpit_arena.matches import blocks
from cardpit_arena.matches.models import Match
from cardpit_arena.operations import leader
from cardpit_arena.operations.models import Worker
from cardpit_engine.matches.results import FaultKind

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")  # how their names begin
NO_TOKEN = (
    "Without CARDPIT_METRICS_TOKEN, /metrics answers only at 127.0.0.1, and through no proxy. "
    "Set it, and send it as a bearer token."
)


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not token and not _is_direct_from_loopback(request):
        return simple_error_response(request.path, 403, "", NO_TOKEN)
    if token and not constant_time_compare(given, f"Bearer {token}"):
        response = simple_error_response(
            request.path, 401, "", "Send CARDPIT_METRICS_TOKEN as a bearer token."
        )
        response["WWW-Authenticate"] = "Bearer"
        return response
    try:
        return HttpResponse(generate_latest(DatabaseCollector()), content_type=CONTENT_TYPE)
    except Error:
        return simple_error_response(request.path, 503, "", "The database does not answer.")


def _is_direct_from_loopback(request: HttpRequest) -> bool:
    """A proxy on this machine connects from loopback too, so any sign of one counts against."""
    host = split_domain_port(request.headers.get("Host", "localhost"))[0].strip("[]")
    return (
        _is_loopback(request.META.get("REMOTE_ADDR", ""))
        and (host == "localhost" or _is_loopback(host))
        and not any(name.lower().startswith(PROXY_HEADERS) for name in request.headers)
        # A bare `proxy_pass` in nginx adds no header and replaces Host, but may speak HTTP/1.0.
        and getattr(request, "scope", {}).get("http_version") != "1.0"
    )


def _is_loopback(address: str) -> bool:
    parsed = addresses.parse(address)
    return parsed is not None and parsed.is_loopback


class DatabaseCollector:
    def collect(self) -> Iterator[Metric]:
        yield _queue_age()
        totals = blocks.totals()
        yield from _matches(totals)
        yield _faults(totals)
        yield from _workers()
        scheduling = leader.is_held(leader.SCHEDULING)
        yield GaugeMetricFamily("cardpit_scheduler_up", "1 if a scheduler is at work.", scheduling)


def _queue_age() -> Metric:
    now = timezone.now()
    due = Match.objects.filter(status=Match.Status.QUEUED).exclude(not_before__gt=now)
    oldest = due.values_list("kind").annotate(since=Min(Coalesce("not_before", "created_at")))
    ages = {kind: max((now - since).total_seconds(), 0) for kind, since in oldest}
    help_text = "How long the oldest queued match has been due."
    family = GaugeMetricFamily("cardpit_queue_age_seconds", help_text, labels=["kind"])
    return _with_samples(family, dict.fromkeys(Match.Kind.values, 0) | ages)


def _matches(totals: Counter[str]) -> Iterator[Metric]:
    family = GaugeMetricFamily("cardpit_matches", "Matches.", labels=["kind", "status"])
    for kind in Match.Kind.values:
        for status in Match.Status.values:
            family.add_metric([kind, status], totals[f"{kind} {status}"])
    yield family
    lost = {"outage": totals["outages"], "failure": totals["failures"]}
    help_text = "Attempts that ended with no result, through no fault of a bot."
    yield _with_samples(
        CounterMetricFamily("cardpit_lost_attempts", help_text, labels=["cause"]), lost
    )


def _faults(totals: Counter[str]) -> Metric:
    family = CounterMetricFamily("cardpit_faults", "Bots' faults.", labels=["kind"])
    return _with_samples(family, {kind: totals[f"fault {kind}"] for kind in get_args(FaultKind)})


def _workers() -> Iterator[Metric]:
    live = list(Worker.objects.live())
    states = [worker.state for worker in live]
    counts = {state: states.count(state) for state in ("ready", "draining", "unfit")}
    counts["silent"] = Worker.objects.filter(stopped=False).count() - len(live)
    yield _with_samples(GaugeMetricFamily("cardpit_workers", "Workers.", labels=["state"]), counts)
    slots = sum(worker.slots for worker in live if worker.state == "ready")
    yield GaugeMetricFamily("cardpit_worker_slots", "What ready workers can play at once.", slots)


def _with_samples(
    family: GaugeMetricFamily | CounterMetricFamily, values: Mapping[str, float]
) -> Metric:
    for label, value in values.items():
        family.add_metric([label], value)
    return family
