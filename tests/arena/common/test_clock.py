"""A worker's time of day. The fault test runs whole workers under a wrong clock."""

from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from cardpit_arena.common import clock

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


class World:
    """Stands for a host whose clock is years behind, and for the database."""

    vendor = "postgresql"

    def __init__(self):
        self.uptime, self.true_time, self.answer_takes = 50.0, NOON, 0

    def wait(self, seconds):
        self.uptime += seconds
        self.true_time += timedelta(seconds=seconds)

    def cursor(self):
        return nullcontext(SimpleNamespace(execute=lambda sql: None, fetchone=self._answer))

    def _answer(self):
        read = self.true_time
        self.wait(self.answer_takes)
        return [read]


@pytest.fixture
def world(monkeypatch):
    world = World()
    monkeypatch.setattr(clock, "connection", world)
    host = SimpleNamespace(time=lambda: 1e9, monotonic=lambda: world.uptime)
    monkeypatch.setattr(clock, "time", host)
    monkeypatch.setattr(timezone, "now", timezone.now)  # so that it is put back
    world.clock = clock.DatabaseClock()
    world.clock.take_over()
    return world


def test_the_time_is_the_databases_and_runs_on_between_readings(world):
    world.wait(90)
    assert timezone.now() == NOON + timedelta(seconds=90)


def test_a_slow_answer_does_not_set_it_back(world):
    world.answer_takes = 8
    world.clock.correct()
    assert timezone.now() == world.true_time


@pytest.mark.parametrize("hours", [-2, 2])
def test_it_follows_the_database_after_a_pause_or_a_failover(world, hours):
    world.true_time += timedelta(hours=hours)
    world.clock.correct()
    assert timezone.now() == world.true_time
