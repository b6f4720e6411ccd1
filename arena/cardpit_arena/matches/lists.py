"""Lists of matches whose pages cost the same however long the history is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from django.db.models import Q, QuerySet

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot
from cardpit_arena.contests.bot_access import own_entries
from cardpit_arena.contests.permissions import visible_contests
from cardpit_arena.matches import blocks, indexes, queries
from cardpit_arena.matches.blocks import Span
from cardpit_arena.matches.indexes import Scopes, Source
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.planning import unindexed

Row = TypeVar("Row", Match, Entrant)

SPARE_IDS = 50  # some will be filtered out, and a house bot's copies repeat an id
MAX_BATCH = 2000


@dataclass(frozen=True)
class MatchList(Generic[Row]):
    """Matches or their entrants, newest first.

    A row is listed if it is in `rows`, and its match in the source. Who may see it is for `rows`
    to say. Of several sources any one may be read, so `rows` must then leave out what the others
    would. The same goes for `spans`, which only say where to look.
    """

    rows: QuerySet[Row, Any]
    sources: Sequence[Source]
    spans: Sequence[Span] = blocks.ALL

    def with_status(self, status: str) -> Self:
        narrowed = replace(self, rows=self.rows.filter(unindexed(Q(status=status))))
        if status == Match.Status.FINISHED:  # as nearly all are
            return narrowed
        return replace(narrowed, sources=[*self.sources, indexes.with_status(status)])

    def newest(self, count: int, before: int | None = None) -> list[Any]:
        """The first `count` rows, or the first of the matches whose ids are below `before`."""
        found: list[Any] = []
        for ids in batches(self.sources, count, self.spans, before):
            found += self._rows_of(ids)[: count - len(found)]
            if len(found) == count:
                break
        return found

    def page(self, size: int, before: int | None) -> tuple[list[Row], int | None]:
        """A page, and the next one's `before` if there may be another.

        A match's entrants stay on one page, which is then shorter, or longer if they fill it.
        """
        found = self.newest(size + 1, before)
        if len(found) <= size:
            return found, None
        left_over = _match_id(found[size])
        page = [row for row in found if _match_id(row) != left_over]
        page = page or list(self._rows_of([left_over]))
        return page, _match_id(page[-1])

    def page_after(self, cursor: list[int] | None, size: int) -> tuple[list[Row], list[int] | None]:
        """`page`, as the API's pagination calls it."""
        rows, older = self.page(size, cursor[0] if cursor else None)
        return rows, [older] if older else None

    def _rows_of(self, match_ids: list[int]) -> QuerySet[Row, Any]:
        field = "pk__in" if self.rows.model is Match else "match__in"
        return self.rows.filter(**{field: match_ids})


def batches(
    sources: Sequence[Source],
    wanted: int,
    spans: Sequence[Span] = blocks.ALL,
    before: int | None = None,
) -> Iterator[list[int]]:
    """Growing batches of ids, newest first. They hold every match that is in all the sources."""
    last = blocks.MAX_ID if before is None else before - 1
    size = wanted + min(wanted, SPARE_IDS)
    for span in reversed(spans):
        last = min(last, span.last)
        while last >= span.first:
            offers = [source.ids(Span(span.first, last), size) for source in sources]
            # One that has run out is best, and then the one that reaches furthest back.
            ids = min(offers, key=lambda ids: (len(ids), ids[-1:]))
            if ids:
                yield ids
            if len(ids) < size:
                break
            last, size = ids[-1] - 1, min(2 * size, MAX_BATCH)


def public(game: str = "") -> MatchList[Match]:
    """The matches of `queries.public_matches`, or those of one game."""
    scopes = indexes.of_everyone().where(lambda one: one.is_public and game in ("", one.game))
    return MatchList(queries.public_matches(), [scopes])


def seen_by(viewer: Viewer, scopes: Scopes) -> Scopes:
    """The scopes but for those of contests that the viewer does not see."""
    contests = {scope.contest_id for scope in scopes.all() if scope.contest_id}
    if not contests:
        return scopes
    seen = set(visible_contests(viewer).filter(pk__in=contests).values_list("pk", flat=True))
    return scopes.where(lambda scope: scope.contest_id is None or scope.contest_id in seen)


def own_scopes(viewer: Viewer) -> Scopes:
    """Where the entrants of `queries.own_entrants` are."""
    if not viewer.is_authenticated:
        return indexes.of_bots([])
    owned = set(Bot.objects.filter(owner=viewer.pk).values_list("pk", flat=True))
    entered = set(own_entries(viewer).values_list("bot", "contest"))
    scopes = indexes.of_bots(owned | {bot for bot, _ in entered})
    return scopes.of_bots(lambda bot, scope: bot in owned or (bot, scope.contest_id) in entered)


def _match_id(row: Match | Entrant) -> int:
    return row.pk if isinstance(row, Match) else row.match_id
