"""An arena with something of everything, whose history can be made as long as one likes.

Its first matches go through the real services, and the rest are copies of those, made in SQL.
The history is made to be hard to read:

- `basic` sits in half of the matches, and the user's bot `busy` in a third. `talker` prints in all
  of its own, and `busy` printed and faulted only in its first.
- The newer half of the history is all one private contest's.
- The bot `rare`, the game of golf, a second contest and the tournaments have only the oldest
  matches, and one of the oldest is still queued.

Import it once Django is set up.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from io import BytesIO
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model

from benchmarks import synthetic_data
from cardpit_arena.accounts.models import User
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.contests.models import Contest
from cardpit_arena.lifecycle import steps
from cardpit_arena.maintenance.tables import DatabaseTable
from cardpit_arena.matches import blocks
from cardpit_arena.matches.models import Entrant, Log, Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.organising import entries
from cardpit_arena.playing import services as playing
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Ledger, LedgerLine
from cardpit_arena.ratings.services import void_match
from tests.arena import factories
from tests.arena.contests.factories import make_contest, make_team
from tests.arena.factories import CRASH, ladder_match, play, ready_version
from tests.arena.rosters.factories import imported
from tests.arena.tournaments import factories as tournaments
from tests.arena.watching.factories import finished

GAME = synthetic_data.GAME
START = datetime(2020, 1, 1, tzinfo=UTC)
"""The copy with the id n ended n seconds after this."""
CHUNK = 20_000


def ended_at(match_id: int) -> datetime:
    return START + timedelta(seconds=match_id)


class Arena:
    def __init__(self, bots: int, teams: int) -> None:
        self.staff = User.objects.create_superuser("staff")
        self.owner, self.mate, rare, talker = map(
            User.objects.create_user, ("owner", "mate", "rare", "talker")
        )
        self.basic = house_versions()["basic"]
        self.rare = ready_version(rare, "rare", [GAME, "golf"])
        self.talker = ready_version(talker, "talker")
        self.busy = [ready_version(self.owner, "busy")]
        self.crashed = play(ladder_match(self.busy[0], self.rare), [CRASH, 0], ["oops", ""])
        self.busy.append(factories.passed(factories.new_version(self.busy[0].bot)))
        play(ladder_match(self.rare, self.basic, game="golf"), [1, 0], ["fore", ""])
        void_match(play(ladder_match(self.rare, self.basic), [1, 0]).pk)
        self.replayed = finished(GAME)
        self.cup = tournaments.started(self.owner, 2)
        play(tournaments.queued(self.cup)[0], [1, 0])
        steps.advance_tournaments()
        self.open_cup = tournaments.organise(self.owner, 2)
        self.crowd = synthetic_data.add_bots(bots, file=self.rare.file.name)

        self.old_contest, _ = self._contest(self.rare, [])
        self.contest, entered = self._contest(self.busy[1], self.crowd[:teams])
        self.team = self.contest.members.get(user=self.owner).team
        self.contest.members.create(user=self.mate, team=self.team)
        self.entry = self.contest.entries.get(team=self.team)
        self.invitation = self.contest.invitations.create(user=rare, addressed_to="rare")
        self.roster = imported(self.staff, self.contest)
        self.notification = self.owner.notifications.create(kind="bot_paused", text="Paused.")
        visitor = playing.PracticeUser(self.owner, "", "")
        self.practice = playing.create_game(visitor, "golf", 1, {}, "basic")
        self.on_trial = entries.upload(
            self.owner, self.contest, BytesIO(factories.SOURCE + b"# next"), "bot.py", "busy"
        )
        factories.new_version(self.talker.bot)  # on trial too

        def challenge() -> Any:
            pair = self.talker, self.basic
            return play(create_match(GAME, pair, kind="challenge", rated=False), [1, 0])

        self._ladder = play(ladder_match(self.talker, self.basic), [1, 0], ["hello", ""])
        self._challenge, self._trial = challenge(), challenge()
        self._in_contest, self._teams = entered, teams
        self.running = steps.claim(ladder_match(self.busy[1], self.basic).pk, "worker")
        self._last = Match.objects.aggregate(last=Max("pk"))["last"]
        # So that the scheduler need not wait to see whether a skipped trial's id will appear.
        Match.objects.update(created_at=START)

    def _contest(self, version: BotVersion, others: Sequence[int]) -> tuple[Contest, Match]:
        """A contest that these versions have entered, and one match of its ladder."""
        contest = make_contest(self.staff, GAME, team_size=2, private_records=True)
        for one in version, self.basic, *BotVersion.objects.filter(pk__in=others):
            owner = one.bot.owner
            team = make_team(contest, owner) if owner else None
            entry = contest.entries.create(team=team, bot=one.bot, version=one)
            entry.choices.create(version=one, chosen_by=owner or self.staff, received_at=START)
            one.trials.create(game=GAME, contest=contest, status="passed")
        pair = version, self.basic
        match = create_match(GAME, pair, kind="ladder", rated=True, contest=contest)
        return contest, play(match, [1, 0])

    def grow_to(self, total: int) -> None:
        """Adds matches until the last has this id, and lets the scheduler summarise them."""
        middle = (self._last + total) // 2
        for end, add in (middle, self._add_public), (total, self._add_to_contest):
            while self._last < end:
                first, self._last = self._last + 1, min(self._last + CHUNK, end)
                with transaction.atomic():
                    synthetic_data.skip_foreign_key_checks()
                    add(f"FROM ({_numbers(first, self._last)}) AS ns")
        DatabaseTable(Match).set_last_id(total)
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            connection.cursor().execute("VACUUM ANALYZE")  # as its autovacuum soon would
        while blocks.summarise():
            pass

    def _add_public(self, numbers: str) -> None:
        first, size = self.crowd[0], len(self.crowd)
        one, other = f"{first} + n / 7 % {size // 2}", f"{first + size // 2} + n / 5 % {size // 2}"
        busy = f"CASE WHEN n % 2 = 0 THEN {self.busy[0].pk} ELSE {self.busy[1].pk} END"
        ours = (
            f"CASE WHEN n % 3 = 0 THEN {busy} WHEN n % 9 = 1 THEN {self.talker.pk} ELSE {one} END"
        )
        theirs = f"CASE WHEN n % 4 < 2 THEN {self.basic.pk} ELSE {other} END"
        self._copy(self._ladder, f"{numbers} WHERE n % 25 > 1", ours, theirs)
        self._copy(self._challenge, f"{numbers} WHERE n % 25 = 1", ours, theirs)
        self._trial.kind = Match.Kind.TRIAL
        self._copy(self._trial, f"{numbers} WHERE n % 25 = 0", one, str(self.basic.pk))

    def _add_to_contest(self, numbers: str) -> None:
        first, half = self.crowd[0], self._teams // 2
        ours = f"CASE WHEN n % 3 = 0 THEN {self.busy[1].pk} ELSE {first} + n / 7 % {half} END"
        theirs = (
            f"CASE WHEN n % 4 < 2 THEN {self.basic.pk} ELSE {first + half} + n / 5 % {half} END"
        )
        self._copy(self._in_contest, numbers, ours, theirs)

    def _copy(self, match: Match, numbers: str, *versions: str) -> None:
        """Copies the match for each n in `numbers`, which is its id. `versions` are SQL of n."""
        if connection.vendor == "postgresql":
            end = f"TIMESTAMPTZ '{START}' + n * INTERVAL '1 second'"
        else:
            end = f"datetime('{START}', '+' || n || ' seconds')"
        columns = {"id": "n", "created_at": end, "started_at": end, "ended_at": end}
        if match.rated:
            ledger = Ledger.objects.get(ladder=Ladder.for_match(match).key)
            columns["sequence"] = sequence = f"{ledger.length} + ROW_NUMBER() OVER (ORDER BY n)"
        _insert(match, columns, numbers)
        if match.rated:
            line = LedgerLine(ladder=ledger.ladder, kind=LedgerLine.Kind.MATCH)
            ledger.length += _insert(line, {"match_id": "n", "sequence": sequence}, numbers)
            ledger.save()

        seats = " UNION ALL ".join(
            f"SELECT n, {position} AS seat, {version} AS version {numbers}"
            for position, version in enumerate(versions)
        )
        last = Entrant.objects.aggregate(last=Max("pk"))["last"]
        elo = 1000 if match.rated else None
        entrant = Entrant(scope=match.scope.key, score=0, elo_before=elo, elo_after=elo)
        columns = {"match_id": "n", "position": "seat", "version_id": "version", "bot_id": "bot_id"}
        columns["place"] = "1 + (seat + n / 11) % 2"
        faults = f"seat = 0 AND n % 97 = 0 AND version >= {self.crowd[0]}"
        columns["fault_kind"] = f"CASE WHEN {faults} THEN 'crash' ELSE '' END"
        source = f"FROM ({seats}) AS seats JOIN bots_botversion ON id = version ORDER BY n, seat"
        _insert(entrant, columns, source)
        columns = {"entrant_id": "id", "match_id": "match_id", "bot_id": "bot_id", "scope": "scope"}
        talked = f"FROM matches_entrant WHERE id > {last} AND bot_id + 0 = {self.talker.bot_id}"
        _insert(Log(text="hello"), columns, talked)


def _numbers(first: int, last: int) -> str:
    if connection.vendor == "postgresql":
        return f"SELECT generate_series({first}, {last}) AS n"
    more = f"SELECT n + 1 FROM up WHERE n < {last}"
    return f"WITH RECURSIVE up(n) AS (SELECT {first} UNION ALL {more}) SELECT n FROM up"


def _insert(like: Model, columns: Mapping[str, str], source: str) -> int:
    """Inserts a copy of `like` for each row of `source`, with `columns` as SQL. Says how many."""
    head, usual = synthetic_data.copying(like, list(columns))
    tail = f"{', '.join(columns.values())} {source}".replace("%", "%%")
    cursor: Any
    with connection.cursor() as cursor:
        cursor.execute(head + tail, usual)
        return int(cursor.rowcount)
