"""The matches that play trials: queuing, finding and dropping them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import Trial
from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.scopes import TRIAL_KEYS
from cardpit_engine.catalog import has_game
from cardpit_engine.matches.trials import OPPONENT, contest_trial_settings, trial_settings

UNFINISHED = (Match.Status.QUEUED, Match.Status.RUNNING)


def queue(trials: QuerySet[Trial]) -> None:
    """Makes these trials pending, and queues a match for each whose game is installed."""
    rows = trials.select_related("version__bot", "contest").order_by("version", "game")
    if not (found := [trial for trial in rows if has_game(trial.game)]):
        return
    queued = Trial.objects.filter(pk__in=[trial.pk for trial in found])
    queued.update(status=Trial.Status.PENDING, fault_kind="", error="")
    # In bulk: an upload may bring 56, and on SQLite every other writer waits for it.
    matches = Match.objects.bulk_create(_match_for(trial) for trial in found)
    opponent = house_versions()[OPPONENT]
    Entrant.objects.bulk_create(
        Entrant(match=match, position=position, version=version)
        for match, trial in zip(matches, found, strict=True)
        for position, version in enumerate((trial.version, opponent))
    )


def unfinished_matches(trials: Iterable[Trial]) -> QuerySet[Match]:
    """The queued and running matches of these trials."""
    wanted = Trial.objects.filter(pk__in=[trial.pk for trial in trials])
    in_game = wanted.filter(version=OuterRef("version"), game=OuterRef("match__game"))
    public = Q(Exists(in_game.filter(contest=None)), match__contest=None)
    in_contest = Exists(in_game.filter(contest=OuterRef("match__contest")))
    bots = wanted.values("version__bot")
    on_trial = Entrant.objects.filter(bot__in=bots, scope__range=TRIAL_KEYS)
    candidates = on_trial.filter(public | in_contest)
    return Match.objects.filter(pk__in=candidates.values("match"), status__in=UNFINISHED)


def played_in(version_id: int, matches: Sequence[Match]) -> QuerySet[Trial]:
    """The version's trials that these matches decide. Needs its bot's lock.

    A match that began before its contest's set-up changed decides nothing.
    """
    games = [match.game for match in matches if match.contest_id is None]
    played = Match.objects.filter(pk__in=[match.pk for match in matches])
    current = played.filter(setup_number=F("contest__setup_number")).values("contest")
    its_trials = Trial.objects.filter(version=version_id)
    return its_trials.filter(Q(contest=None, game__in=games) | Q(contest__in=current))


def skip_queued(trials: QuerySet[Trial]) -> None:
    """Deletes the matches of those trials that no worker has claimed and no tournament awaits."""
    queued = unfinished_matches(trials.filter(status=Trial.Status.PENDING))
    ids = _lock_free(queued.filter(status=Match.Status.QUEUED, awaited_by=None))
    candidates = Entrant.objects.filter(
        match__in=ids, version=OuterRef("version"), match__game=OuterRef("game")
    )
    public = Q(Exists(candidates.filter(match__contest=None)), contest=None)
    in_contest = Exists(candidates.filter(match__contest=OuterRef("contest")))
    trials.filter(public | in_contest).update(status=Trial.Status.SKIPPED)
    Match.objects.filter(pk__in=ids).delete()


def delete_queued_in(contest: Contest) -> None:
    """Deletes the contest's trials' matches that no worker has claimed."""
    ids = _lock_free(Match.objects.queued().filter(contest=contest, kind=Match.Kind.TRIAL))
    Match.objects.filter(pk__in=ids).delete()


def _lock_free(matches: QuerySet[Match]) -> list[int]:
    """Locks them, so that no worker claims one meanwhile, and returns their ids.

    Matches are locked before bots, so waiting for one here could deadlock: it is left to be played.
    """
    return list(matches.select_for_update(skip_locked=True).values_list("pk", flat=True))


def _match_for(trial: Trial) -> Match:
    setup = _setup_in(trial.contest) if trial.contest else dict(trial_settings(trial.game))
    return Match(
        game=trial.game,
        contest=trial.contest,
        kind=Match.Kind.TRIAL,
        rated=False,
        requested_by_id=trial.version.uploaded_by_id or trial.version.bot.owner_id,
        **setup,
    )


def _setup_in(contest: Contest) -> dict[str, Any]:
    short = contest_trial_settings(
        contest.game, contest.seats, contest.options, contest.decision_seconds
    )
    return {**contest.setup, **short, "setup_number": contest.setup_number}
