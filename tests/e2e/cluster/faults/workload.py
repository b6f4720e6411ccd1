"""The users, tournaments and contests that keep the arena busy. Import it after `django.setup`."""

from contextlib import suppress
from io import BytesIO

import httpx
from django.db import connection, transaction
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import Bot
from cardpit_arena.common.outages import DATABASE_DOWN
from cardpit_arena.contests.membership import add_member
from cardpit_arena.contests.models import Contest
from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_arena.matches.trials import pass_unplayed
from cardpit_arena.organising import contests
from cardpit_arena.organising import entries as contest_entries
from cardpit_arena.ratings import closing, ledger
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.tournaments import entries, services
from cardpit_arena.tournaments.models import Tournament
from cardpit_arena.tournaments.plans import Plan
from tests import bots
from tests.e2e import arenas

GAME = "blackjack"
CONTEST_GAME = "war"  # of pure luck, so that its ladder settles in a few matches
TEAMS = 3
# It sleeps as it loads, so that faults find matches in play at no cost.
SOURCE = bots.source("return self.rng.choice(turn.moves)", setup="time.sleep(2)")


class Workload:
    """Each step reads the database and does what is missing, so a fault may interrupt any."""

    def __init__(self, entrants, format):
        """Creates an organiser, and users with a bot each. Those bots skip their trials."""
        self._format, self._latecomer, self._uploads = format, None, 0
        self.organiser = User.objects.create_superuser("organiser")
        self.players = [User.objects.create_user(f"player{number}") for number in range(entrants)]
        for player in self.players:
            bot = upload_bot(player, f"entrant{player.pk}", [GAME], _file(player), "bot.py")
            pass_unplayed(bot.versions.get())

    def sign_up(self, address):
        self._latecomer = arenas.User(address)

    def upload(self, wanted):
        """Uploads a bot through the API, unless `wanted` have been. These do have trials."""
        if self._uploads < wanted:
            data = {"name": f"latecomer{self._uploads}", "games": [GAME]}
            with suppress(httpx.TransportError):
                files = {"file": ("bot.py", SOURCE)}
                response = self._latecomer.http.post("bots/", data=data, files=files)
                assert response.is_success or response.status_code == 503, response.text
                self._uploads += response.is_success

    def step(self, start_more):
        """Returns whether all tournaments and contests are over."""
        try:
            return all([self._step_tournament(start_more), self._step_contest(start_more)])
        except DATABASE_DOWN:
            connection.close()
            return False

    def _step_tournament(self, start_more):
        if _is_under_way(contest=None):
            return False
        if start_more:
            with transaction.atomic():
                plan = Plan(name="Cup", game=GAME, format=self._format, rated=True)
                tournament = services.create(self.organiser, plan)
                for bot in Bot.objects.filter(name__startswith="entrant"):
                    entries.enter(bot.owner, tournament, bot.pk)
                services.start(self.organiser, tournament)
        return not start_more

    def _step_contest(self, start_more):
        contest = Contest.objects.order_by("pk").last()
        if contest and contest.closes_at is None:
            tried = not contest.entries.filter(version=None).exists()
            if tried and ledger.length(Ladder.for_contest(contest)):
                self._close(contest)
            return False
        if contest and (closing.ladder_state(contest) != "final" or _is_under_way(contest)):
            return False
        if start_more:
            self._open_contest(Contest.objects.count())
        return not start_more

    @transaction.atomic
    def _open_contest(self, number):
        contest = contests.create(
            self.organiser, name=f"Course {number}", game=CONTEST_GAME, deals=1, private=False
        )
        for place in range(number * TEAMS, (number + 1) * TEAMS):
            player = self.players[place % len(self.players)]
            add_member(contest, player)
            contest_entries.upload_new_bot(player, contest, f"team{place}", _file(player), "bot.py")

    @transaction.atomic
    def _close(self, contest):
        """Closes it while its ladder plays, and starts a gauntlet or a round robin."""
        contest = contests.change(self.organiser, contest, closes_at=timezone.now())
        chosen = {"format": "round_robin"}
        if Contest.objects.count() % 2:
            opponents = [house_versions()["basic"].bot_id]
            chosen = {"format": "gauntlet", "format_settings": {"opponents": opponents}}
        plan = Plan.in_contest(contest, name="Marks", **chosen)
        services.start(self.organiser, services.create(self.organiser, plan))


def _is_under_way(contest):
    return Tournament.objects.filter(contest=contest, status__in=services.UNFINISHED).exists()


def _file(player):
    return BytesIO(f"{SOURCE}\n# {player.pk}\n".encode())
