"""Synthetic bots, and Hearts matches of four between those of similar strength.

Import it once Django is set up.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.maintenance.tables import DatabaseTable
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.ratings.models import Ledger, LedgerLine

GAME, SEATS, SPREAD = "hearts", 4, 2.0  # the spread is in log-odds
NEIGHBOURHOOD = 0.15  # the standard deviation of a rival's distance in rank, as a share of the bots
CHUNK = 50_000


@transaction.atomic
def add_bots(count: int, **files: Any) -> list[int]:
    """Adds bots with one rated match each, so none has settled. Returns their versions' ids."""
    versions = []
    for number in range(count):
        bot = Bot.objects.create(owner=User.objects.create(username=f"user{number}"), name="bot")
        bot.entered.create(game=GAME)
        bot.active_version = version = bot.versions.create(number=1, status="ready", **files)
        bot.save()
        version.trials.create(game=GAME, status="passed")
        version.choices.create(received_at=version.created_at)
        version.ratings.create(ladder=GAME, elo=1000, matches=1)
        versions.append(version.pk)
    return versions


def grow_to(total: int, versions: Sequence[int], rng: np.random.Generator) -> None:
    while count := min(CHUNK, total - Match.objects.count()):
        _add_matches(versions, count, rng)


@transaction.atomic
def _add_matches(versions: Sequence[int], count: int, rng: np.random.Generator) -> None:
    bots = len(versions)
    strengths = np.sort(np.random.default_rng(0).normal(0, SPREAD, bots))
    near = rng.integers(bots, size=(count, 1)) + rng.normal(0, NEIGHBOURHOOD * bots, (count, SEATS))
    seated = (bots - 1 - np.abs(bots - 1 - np.abs(near))).astype(int)  # reflected at both ends
    places = 1 + (-strengths[seated] - rng.gumbel(size=seated.shape)).argsort().argsort()

    ledger, _ = Ledger.objects.get_or_create(ladder=GAME)
    first = 1 + Match.objects.aggregate(last=Max("pk", default=0))["last"]
    numbered = [(first + number, ledger.length + 1 + number) for number in range(count)]
    match = Match(game=GAME, kind="ladder", rated=True, seats=SEATS, deals=8, status="finished")
    match.started_at = match.ended_at = timezone.now()
    bot_of = dict(BotVersion.objects.values_list("pk", "bot"))
    entrants = (
        (first + number, position, versions[bot], bot_of[versions[bot]], place, -place)
        for number, table in enumerate(np.dstack([seated, places]).tolist())
        for position, (bot, place) in enumerate(table)
    )
    skip_foreign_key_checks()
    DatabaseTable(Match).set_last_id(numbered[-1][0])
    _insert(match, ["id", "sequence"], numbered)
    _insert(LedgerLine(ladder=GAME, kind="match"), ["match_id", "sequence"], numbered)
    varying = ["match_id", "position", "version_id", "bot_id", "place", "score"]
    _insert(Entrant(scope=match.scope.key, elo_before=1000, elo_after=1000), varying, entrants)
    Ledger.objects.update(length=ledger.length + count)


def skip_foreign_key_checks() -> None:
    """Until the transaction ends. SQLite's cost little."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL session_replication_role = replica")


def copying(like: Model, names: Sequence[str]) -> tuple[str, list[Any]]:
    """The start of an INSERT of copies of `like`, and its parameters. The named columns follow."""
    meta, quote = like._meta, connection.ops.quote_name
    others = [one for one in meta.concrete_fields if one.attname not in (*names, "id")]
    usual = [one.get_db_prep_save(one.pre_save(like, True), connection) for one in others]
    columns = ", ".join(map(quote, [*(str(one.column) for one in others), *names]))
    return f"INSERT INTO {meta.db_table} ({columns}) SELECT {'%s, ' * len(usual)}", usual


def _insert(like: Model, names: Sequence[str], rows: Iterable[Sequence[int]]) -> None:
    """Copies of `like` that differ in the named fields. The ORM would take ten times as long."""
    head, usual = copying(like, names)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            arrays = [f"{{{','.join(map(str, column))}}}" for column in zip(*rows, strict=True)]
            tail = f"* FROM unnest({', '.join(['%s::bigint[]'] * len(names))})"
            cursor.execute(head + tail, [*usual, *arrays])
        else:
            tail = ", ".join(["%s"] * len(names))
            cursor.executemany(head + tail, [(*usual, *row) for row in rows])
