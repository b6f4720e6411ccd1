"""No page or API route costs the database more as the history grows."""

import pytest

from benchmarks.pages.arena import Arena
from benchmarks.pages.routes import Visitors
from benchmarks.pages.work import first_survey, survey, work_of
from cardpit_arena.matches import blocks
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings import head_to_head

FEW, MANY = 3000, 30_000
# In hundreds of SQLite's steps. At FEW some pages are not full yet, which is what this allows for.
SLACK = 150


def reads_history(work):
    return any("matches_" in sql or "ratings_" in sql for _, sql in work.queries)


def has_grown(before, after):
    return after.units > 1.2 * before.units + SLACK


@pytest.mark.sqlite_only  # PostgreSQL rightly reads small tables whole: see benchmarks.pages
def test_every_route_costs_the_same_with_ten_times_the_matches(db, monkeypatch):
    monkeypatch.setattr(blocks, "SIZE", 500)
    monkeypatch.setattr(head_to_head, "MAX_MATCHES", 50)
    arena = Arena(bots=4, teams=4)
    visitors = Visitors()

    def cheapest_scan():
        return Match.objects.filter(deals=0).count()

    arena.grow_to(FEW)
    before, scan = first_survey(arena, visitors), work_of(cheapest_scan)
    arena.grow_to(MANY)
    before = {page: work for page, work in before.items() if reads_history(work)}
    after = survey(list(before), visitors)

    assert has_grown(scan, work_of(cheapest_scan))
    assert {page: after[page].status for page in after} == {
        page: before[page].status for page in before
    }
    grown = {
        page: (before[page].units, after[page].units, max(after[page].queries)[1][-300:])
        for page in before
        if has_grown(before[page], after[page])
    }
    assert not grown, "\n".join(map(str, grown.items()))
