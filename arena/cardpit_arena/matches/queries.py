"""Reading matches, and who may see what of them."""

from django.db.models import Prefetch, Q, QuerySet

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.permissions import may_inspect
from cardpit_arena.matches.models import WHO, Entrant, Log, Match


def matches() -> QuerySet[Match]:
    """Every match, newest first, with its entrants' versions, bots and owners loaded."""
    entrants = Entrant.objects.select_related("version__bot__owner")
    return _newest_first().prefetch_related(Prefetch("entrants", entrants))


def public_matches() -> QuerySet[Match]:
    """What lists show: everything but trials and private tournaments' matches.

    Each has its `line_up` loaded, and the entrants their `who`.
    """
    line_up = Prefetch("entrants", Entrant.objects.annotate(**WHO), to_attr="line_up")
    listed = _newest_first().exclude(kind=Match.Kind.TRIAL).filter(private=False)
    return listed.prefetch_related(line_up)  # type: ignore[no-redef]


def trials_listed_for(viewer: Viewer) -> QuerySet[Match]:
    """A user's own trials, or everybody's for staff."""
    trials = matches().filter(kind=Match.Kind.TRIAL)
    if not viewer.is_authenticated:
        return trials.none()
    return trials if viewer.is_staff else trials.filter(entrants__version__bot__owner=viewer)


def played_by(bot_id: int) -> Q:
    """A filter for a bot's matches. Each comes once, however many seats the bot filled."""
    return Q(pk__in=Entrant.objects.filter(version__bot=bot_id).values("match"))


def may_read_logs(viewer: Viewer, entrant: Entrant) -> bool:
    """Output and fault details wait for the end, or a bot could show its owner the cards."""
    return entrant.match.ended and may_inspect(viewer, entrant.who)


def fault_detail_shown(viewer: Viewer, entrant: Entrant) -> str | None:
    return entrant.fault_detail if may_read_logs(viewer, entrant) else None


def readable_logs(viewer: Viewer, match: Match) -> list[tuple[Entrant, str]]:
    """Each entrant whose output the viewer may read, with that output, which may be empty."""
    entrants = [entrant for entrant in match.entrants.all() if may_read_logs(viewer, entrant)]
    logs = {log.pk: log.text for log in Log.objects.filter(entrant__in=entrants)}
    return [(entrant, logs.get(entrant.pk, "")) for entrant in entrants]


def _newest_first() -> QuerySet[Match]:
    return Match.objects.select_related("fixture").order_by("-id")
