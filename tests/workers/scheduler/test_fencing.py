"""A leader that is held up, and finds on its return that another leads."""

from datetime import timedelta
from threading import Event

import pytest
from django.db import transaction
from django.db.models.functions import Now

from cardpit_arena.operations import leader
from cardpit_arena.operations.models import LeaderLease, Worker
from cardpit_workers.scheduler import leadership as module
from cardpit_workers.scheduler.leadership import LEASE_SECONDS, Deposed, Leadership
from cardpit_workers.scheduler.loop import Scheduler
from cardpit_workers.scheduler.periodic import PeriodicTask

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def hold_up(monkeypatch):
    """A function that lets the lease run out, and may have a rival take it. Else no time passes."""
    now = [1000.0]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])

    def hold_up(*, rival):
        holder = {"holder": "rival"} if rival else {}
        LeaderLease.objects.update(until=Now() - timedelta(seconds=1), **holder)
        now[0] += LEASE_SECONDS + 1

    return hold_up


@pytest.fixture
def leadership(hold_up):
    leadership = Leadership()
    assert leadership.renew()
    return leadership


def write(name):
    Worker.objects.create(name=name, slots=1)


def written():
    return set(Worker.objects.values_list("name", flat=True))


def test_a_deposed_leader_ends_its_transaction_and_begins_no_other(leadership, hold_up):
    with leadership.fence(renewing=True):
        with transaction.atomic():
            write("before")
            hold_up(rival=True)
            write("begun")
        with pytest.raises(Deposed), transaction.atomic():
            write("next transaction")
        with pytest.raises(Deposed):
            write("next statement")
    assert written() == {"before", "begun"}
    assert LeaderLease.objects.get().holder == "rival"


@pytest.mark.parametrize("renewing", [False, True])
def test_long_work_goes_on_while_nobody_has_taken_over(leadership, hold_up, renewing):
    with leadership.fence(renewing=renewing):
        hold_up(rival=False)
        write("late")
    assert written() == {"late"}
    assert leadership.is_leader == renewing
    assert renewing or not leader.is_held(leader.SCHEDULING)


def test_ticks_and_periodic_tasks_are_fenced(hold_up, monkeypatch):
    def work():
        hold_up(rival=True)
        write("late")

    scheduler = Scheduler(send=print)
    monkeypatch.setattr(scheduler, "tick", work)
    with pytest.raises(Deposed):
        scheduler._tick_if_leader()
    hold_up(rival=True)  # until the rival's lease has run out too
    assert scheduler._leadership.renew()
    with pytest.raises(Deposed):
        scheduler._run_if_leader(PeriodicTask("Working", work, 1), Event())
    assert not written()
