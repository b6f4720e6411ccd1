"""The leader lease: a row that lets one scheduler act while the others stand by.

Times come from the database, so that machines whose clocks differ agree on when it expires.
"""

from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from cardpit_arena.operations.models import LeaderLease

SCHEDULING = "scheduling"


def acquire(name: str, holder: str, duration: timedelta) -> bool:
    """Takes a lease that is free, or extends the holder's own. False if somebody else has it."""
    fields = {"holder": holder, "until": Now() + duration}
    available = LeaderLease.objects.filter(Q(holder=holder) | Q(until__lt=Now()), name=name)
    if available.update(**fields):
        return True
    _, created = LeaderLease.objects.get_or_create(name=name, defaults=fields)
    return created


def extend(name: str, holder: str, duration: timedelta) -> bool:
    """As `acquire`, but only if nobody else has had the lease since this holder took it."""
    return bool(LeaderLease.objects.filter(name=name, holder=holder).update(until=Now() + duration))


def is_last_holder(name: str, holder: str) -> bool:
    """Whether nobody has taken the lease from this holder, even if it has run out."""
    return LeaderLease.objects.filter(name=name, holder=holder).exists()


def release(name: str, holder: str) -> None:
    LeaderLease.objects.filter(name=name, holder=holder).delete()


def holder(name: str) -> str | None:
    """Who has the lease now, if anybody."""
    held = LeaderLease.objects.filter(name=name, until__gte=Now())
    return held.values_list("holder", flat=True).first()


def is_held(name: str) -> bool:
    return LeaderLease.objects.filter(name=name, until__gte=Now()).exists()
