"""What a ladder match asks of the database, from its message to its successor."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from django.db import connection, connections, transaction
from django.db.transaction import TransactionManagementError
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.common.folder_store import FolderStore
from cardpit_arena.lifecycle import leases, steps
from cardpit_arena.lifecycle.claims import Claim
from cardpit_arena.lifecycle.leases import Progress
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.services import void_match
from cardpit_engine.matches.results import EntrantResult, MatchResult
from cardpit_workers import tasks
from cardpit_workers.runner.job import JobResult
from cardpit_workers.worker import job_setup, lease
from tests.arena.factories import ladder_match, ready_version

pytestmark = pytest.mark.django_db(transaction=True)
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL")


@pytest.fixture
def play(monkeypatch):
    """Runs the task for a match of Hearts between four users' bots, which takes no time."""
    versions = [ready_version(User.objects.create(username=name)) for name in "abcd"]

    def run_job(job, on_progress):
        job.record.write_bytes(b"record")
        placed = tuple(EntrantResult("bot", -place, place, None) for place in range(1, 5))
        return JobResult(MatchResult(placed, 1, 1, 0), [""] * 4, [[0]] * 4, [{"deals": 1}] * 4)

    def play():
        match, sent = ladder_match(*versions), []
        Match.objects.filter(pk=match.pk).update(sent_at=timezone.now())
        with connection.execute_wrapper(noting(sent)):
            tasks.play_match.run(match.pk, unless_recalled=True)
        assert Match.objects.get(pk=match.pk).sequence
        return sent

    monkeypatch.setattr(tasks, "run_job", run_job)
    return play


def noting(sent):
    def note(execute, sql, *rest):
        if not sql.startswith("BEGIN"):  # which only SQLite sends this way
            sent.append(sql)
        return execute(sql, *rest)

    return note


def test_a_match_takes_few_statements_and_fewer_round_trips_under_the_ledgers_lock(play):
    play()  # which makes the ledger and the ratings
    sent = play()
    statements = [one for text in sent for one in text.split(";\n")]
    assert len(statements) == 19, "\n".join(statements)
    if connection.vendor == "postgresql":
        locked = next(n for n, text in enumerate(sent) if 'FROM "ratings_ledger"' in text)
        assert len(sent[locked:-1]) == 4  # the last looks for a successor


@on_postgresql
def test_no_connection_is_held_while_a_file_is_fetched_or_stored(play, monkeypatch):
    held = []
    for owner, name in (job_setup, "bot_file"), (FolderStore, "_save"):

        def noted(*arguments, real=getattr(owner, name)):  # noqa: B008
            held.append(connection.connection is not None)
            return real(*arguments)

        monkeypatch.setattr(owner, name, noted)
    run = tasks.play_match.run
    monkeypatch.setattr(tasks.play_match, "run", lambda *a, **k: connection.close() or run(*a, **k))
    play()
    assert held == [False] * 5


@pytest.fixture
def claims(house):
    pair = house["random"], house["basic"]
    return [steps.claim(ladder_match(*pair).pk, "worker") for _ in range(3)]


def progress():
    return list(Match.objects.order_by("pk").values_list("progress_done", "live_view"))


def test_leases_are_renewed_together_and_a_stale_one_is_not(claims):
    first, stale, last = claims
    void_match(stale.match_id)
    made = {first: Progress(1, 4, {"pot": "100%s"}), stale: Progress(2, 4), last: Progress(3, 4)}
    with connection.execute_wrapper(noting(sent := [])):
        assert leases.renew_all(made) == {first, last}
    assert progress() == [(1, {"pot": "100%s"}), (0, None), (3, None)]
    assert len(sent) == (1 if connection.vendor == "postgresql" else 3)


def test_a_view_that_cannot_be_stored_costs_no_lease_and_no_other_view(claims):
    for bad in "\0", "\udcff", float("inf"):
        made = dict.fromkeys(claims, Progress(1, 2, {"suit": "♥"}))
        assert leases.renew_all(made | {claims[0]: Progress(1, 2, {"fact": bad})}) == set(claims)
        assert progress() == [(1, None), (1, {"suit": "♥"}), (1, {"suit": "♥"})]


@on_postgresql
def test_a_locked_match_stays_its_workers_and_holds_up_no_other_lease(claims):
    def renew():
        with closing(connections["default"]):
            return leases.renew_all(dict.fromkeys(claims, Progress(1, 2)))

    with ThreadPoolExecutor() as threads, transaction.atomic():
        claims[0].lock()
        assert threads.submit(renew).result(timeout=60) == set(claims)
    assert progress() == [(0, None), (1, None), (1, None)]


def test_a_lock_outside_a_transaction_is_refused_though_its_query_is_compiled(claims):
    assert transaction.atomic(claims[0].lock)()
    with pytest.raises(TransactionManagementError):
        claims[0].lock()


def test_leases_are_renewed_after_their_thread_once_failed_to_start(monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    renewer, started = lease.LeaseRenewer(), []
    first, second = (lease.Lease(Claim(number, 1, ""), Event()) for number in (1, 2))
    monkeypatch.setattr(lease, "repeat_in_thread", refuse)
    with pytest.raises(RuntimeError):
        renewer.add(first)

    monkeypatch.setattr(lease, "repeat_in_thread", lambda name, work, *_: started.append(work))
    monkeypatch.setattr(lease, "FIRST_RENEWAL_SECONDS", 0)
    renewer.add(second)
    (renew,) = started
    renew()
    assert (first.lost, second.lost) == (False, True)  # only the second was looked for
