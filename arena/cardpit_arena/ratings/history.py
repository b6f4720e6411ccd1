"""A bot's Elo after each of its rated matches, a page at a time."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from cardpit_arena.bots.models import Bot
from cardpit_arena.matches import blocks, indexes
from cardpit_arena.matches.blocks import MAX_ID, Span
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.queries import played_by
from cardpit_arena.ratings.models import Ledger


@dataclass(frozen=True)
class EloHistory:
    """The bot's entrant in each rated match, over all its versions, by game and ledger order.

    Void matches and contests' are left out. A house bot's copies share one change of rating, so
    only the first of them is listed.
    """

    bot: Bot
    game: str | None = None

    def page_after(self, cursor: Any, size: int) -> tuple[list[Entrant], Any]:
        """A page, and the next one's cursor. A cursor is the last step's game and sequence."""
        last_game, last_sequence = cursor or ("", 0)
        rated = indexes.of_bots([self.bot.pk]).where(lambda one: one.rated and not one.contest_id)
        ids: list[int] = []
        for game in sorted({scope.game for scope in rated.all()}):
            if game >= last_game and self.game in (None, game) and len(ids) <= size:
                source = rated.where(lambda one: one.game == game)  # noqa: B023
                after = last_sequence if game == last_game else 0
                ids += self._first(source, game, after, size + 1 - len(ids))
        loaded = Entrant.objects.select_related("match", "version").in_bulk(ids[:size])
        page = [loaded[pk] for pk in ids[:size]]
        return page, [page[-1].match.game, page[-1].match.sequence] if len(ids) > size else None

    def _first(self, source: indexes.Source, game: str, after: int, count: int) -> list[int]:
        """The ids of the first `count` steps after a sequence.

        Matches end in nearly the order of their ids. So it reads by id, and once it has enough
        goes on only where a lower sequence could still be.
        """
        # Read first. Of the matches that end from now on, a later read could see only some.
        length = Ledger.objects.filter(ladder=game).values_list("length", flat=True).first() or 0
        sequences, start, size = blocks.Sequences(game), 0, 2 * count
        best: list[tuple[int, int]] = []
        while True:
            spans = sequences.spans(after, best[-1][0] if len(best) == count else length)
            span = next(Span(max(start, one.first), one.last) for one in spans if one.last >= start)
            ids = source.ids(span, size, oldest_first=True)
            steps = self._steps().filter(match__in=ids).values_list("match__sequence", "pk")
            later = [(number, pk) for number, pk in steps if number and after < number <= length]
            best = sorted(best + later)[:count]
            if len(ids) < size and span.last == MAX_ID:
                return [pk for _, pk in best]
            start, size = 1 + (span.last if len(ids) < size else ids[-1]), max(size, blocks.SIZE)

    def _steps(self) -> QuerySet[Entrant]:
        earlier_copy = Entrant.objects.filter(
            match=OuterRef("match"), version=OuterRef("version"), position__lt=OuterRef("position")
        )
        steps = Entrant.objects.filter(~Exists(earlier_copy), played_by(self.bot.pk)).order_by()
        return steps.filter(elo_after__isnull=False).exclude(match__status=Match.Status.VOID)
