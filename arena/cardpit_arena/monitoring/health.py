"""/healthz, for load balancers and supervisors."""

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from cardpit_arena.matches.models import Match


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 once the database answers and has its tables, else 503."""
    try:
        Match.objects.exists()
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})
