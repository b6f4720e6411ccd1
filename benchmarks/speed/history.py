"""Two arenas on PostgreSQL, one with ten times as many matches as the other."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import cast

import numpy as np
from django.db import connection

from benchmarks import synthetic_data
from benchmarks.speed.servers import EMPTY, Servers
from benchmarks.synthetic_data import GAME
from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.lifecycle import steps
from cardpit_arena.lifecycle.claims import Claim
from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_arena.matches import blocks
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.trials import pass_unplayed
from cardpit_arena.ratings.fitting import refit
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.tournaments import entries
from cardpit_arena.tournaments import services as tournaments
from cardpit_arena.tournaments.plans import Plan
from cardpit_engine.matches.results import EntrantResult, MatchResult
from cardpit_engine.matches.setups import Setup
from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.runner.pool import runners
from cardpit_workers.runner.process import run_job

BOTS, FEW, MANY = 2000, 100_000, 1_000_000
TOURNAMENT_ENTRIES = 64
RECORD = bytes(150_000)  # about a ladder match's


@cache
def arenas(servers: Servers) -> dict[int, str]:
    """The database for each number of matches. Both have the same bots and tournament."""
    names, rng = {FEW: "few", MANY: "many"}, np.random.default_rng(1)
    servers.copy(EMPTY, names[FEW])
    versions = _add_bots()
    _play_tournament(versions[:TOURNAMENT_ENTRIES])
    _grow(versions, FEW, rng)
    servers.copy(names[FEW], names[MANY])
    _grow(versions, MANY, rng)
    return names


def create_ready_bot(name: str, game: str, source: bytes) -> BotVersion:
    """A user with a bot that has skipped its trial."""
    owner = User.objects.create(username=name)
    version = upload_bot(owner, name, [game], BytesIO(source), "bot.py").versions.get()
    pass_unplayed(version)
    return version


def synthetic_result(entrants: int) -> MatchResult:
    placed = (EntrantResult("bot", -number, number + 1, None) for number in range(entrants))
    return MatchResult(tuple(placed), decisions=1, tables=1, capped=0)


@cache
def real_counts() -> dict[str, int]:
    """What a runner counts for an entrant's play figures in a ladder match."""
    setup, bots = Setup.from_ladder(GAME, 2), [JobEntrant("basic", house="basic")] * 2
    with TemporaryDirectory() as scratch:
        job = Job(GAME, setup.seats, dict(setup.options), setup.deals, "bench", bots, scratch, [])
        counts = run_job(job).counts
    runners.close()
    return counts[0]


def record_a_result(claim: Claim | None) -> None:
    entrants = Entrant.objects.filter(match=claim.match_id).count() if claim else 0
    with NamedTemporaryFile() as record:
        Path(record.name).write_bytes(RECORD)
        result, logs = synthetic_result(entrants), [""] * entrants
        counts = [real_counts()] * entrants
        if not (claim and steps.finish(claim, result, Path(record.name), logs, counts=counts)):
            raise RuntimeError("a result was not kept")


def _add_bots() -> list[int]:
    """Adds the bots, which share one real file that a worker can unpack. Returns version ids."""
    source = (Path(__file__).parents[2] / "examples/cautious.py").read_bytes()
    first = create_ready_bot("author", GAME, source)
    files = BotVersion.objects.filter(pk=first.pk).values().get()
    del files["id"], files["bot_id"], files["number"], files["status"]
    return [first.pk, *synthetic_data.add_bots(BOTS - 1, **files)]


def _play_tournament(versions: Sequence[int]) -> None:
    organiser = User.objects.create_superuser("organiser")
    tournament = tournaments.create(
        organiser, Plan(name="Cup", game=GAME, format="double_elimination")
    )
    for bot in Bot.objects.filter(active_version__in=versions):
        entries.enter(cast(User, bot.owner), tournament, bot.pk)
    tournaments.start(organiser, tournament)
    while queued := list(Match.objects.filter(status=Match.Status.QUEUED)):
        for match in queued:
            record_a_result(steps.claim(match.pk, "worker"))
        steps.advance_tournaments()


def _grow(versions: Sequence[int], total: int, rng: np.random.Generator) -> None:
    synthetic_data.grow_to(total, versions, rng)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # as its autovacuum soon would
        refit(Ladder.for_game(GAME))
        while blocks.summarise():
            pass
        cursor.execute("CHECKPOINT")
