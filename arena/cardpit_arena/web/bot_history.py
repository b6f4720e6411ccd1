"""What a bot has done: its matches, its form in one game, and its faults."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.queries import played_by
from cardpit_arena.tournaments import queries as tournaments
from cardpit_arena.web.charts import EloChart

# How far back a bot's page looks, so that it costs the same however long the bot has played.
MOST_MATCHES = 500
MOST_RIVALS = 12


class Part(NamedTuple):
    """One entrant in a rated match."""

    match: int
    bot: int
    version: int
    place: int
    elo_before: float
    elo_after: float


@dataclass
class Tally:
    """How often a bot placed above, level with and below another."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    last_loss: int | None = None

    def count(self, ours: Part, theirs: Part) -> None:
        self.won += ours.place < theirs.place
        self.drawn += ours.place == theirs.place
        if ours.place > theirs.place:
            self.lost += 1
            self.last_loss = ours.match

    @property
    def met(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def share_won(self) -> float:
        return round(100 * self.won / self.met, 1)

    @property
    def share_unbeaten(self) -> float:
        return round(100 * (self.won + self.drawn) / self.met, 1)


@dataclass(frozen=True)
class Career:
    """A bot's latest rated matches in one game. The tallies are of its last `version` there."""

    chart: EloChart
    version: int
    rivals: list[tuple[Bot, Tally]]
    overall: Tally
    rivals_left_out: int

    @property
    def cut_short(self) -> bool:
        return len(self.chart.steps) == MOST_MATCHES


def matches_of(bot: Bot) -> Q:
    """A filter for a bot's matches, under which the newest are quick to find."""
    if not bot.house:
        return played_by(bot.pk)
    # A house bot sits in much of the arena's history. Listing all that first would take far longer
    # than walking back through the matches until enough of them have it.
    parts = Entrant.objects.filter(version=bot.active_version_id)
    debut = Subquery(parts.order_by("match").values("match")[:1])
    return Q(Exists(parts.filter(match=OuterRef("pk"))), pk__gte=debut)


def career(bot: Bot, game: str) -> Career | None:
    """None before its first rated match there."""
    rated = Match.objects.filter(matches_of(bot), game=game, sequence__isnull=False)
    latest = rated.exclude(status=Match.Status.VOID).order_by("-id").values("pk")[:MOST_MATCHES]
    rows = Entrant.objects.filter(match__in=latest).order_by("match__sequence", "-place")
    columns = "match", "version__bot", "version__number", "place", "elo_before", "elo_after"
    parts = list(map(Part._make, rows.values_list(*columns)))
    # Of a house bot's several copies in a match, the best placed stands for it.
    own = {part.match: part for part in parts if part.bot == bot.pk}
    if not own:
        return None
    steps = list(own.values())
    version = steps[-1].version
    tallies: dict[int, Tally] = defaultdict(Tally)
    overall = Tally()
    for theirs in parts:
        if theirs.bot != bot.pk and (ours := own[theirs.match]).version == version:
            tallies[theirs.bot].count(ours, theirs)
            overall.count(ours, theirs)
    most_met = sorted(tallies, key=lambda rival: (-tallies[rival].met, rival))[:MOST_RIVALS]
    bots = Bot.objects.select_related("owner").in_bulk(most_met)
    return Career(
        chart=EloChart(steps[0].elo_before, [(step.version, step.elo_after) for step in steps]),
        version=version,
        rivals=[(bots[rival], tallies[rival]) for rival in most_met],
        overall=overall,
        rivals_left_out=len(tallies) - len(most_met),
    )


def ended_parts(bot: Bot, viewer: Viewer) -> QuerySet[Entrant]:
    """The bot's part in each match that has ended and that the viewer may open, newest first."""
    private = Q(match__fixture__tournament__in=tournaments.visible_to(viewer))
    parts = Entrant.objects.filter(
        Q(match__private=False) | private, version__bot=bot, match__ended_at__isnull=False
    )
    return parts.select_related("match", "version").order_by("-match_id", "position")


def faults(bot: Bot, viewer: Viewer) -> QuerySet[Entrant]:
    """A house bot has none: its fault would be the arena's, and the match is played again."""
    parts = ended_parts(bot, viewer).exclude(fault_kind="")
    return parts.none() if bot.house else parts
