from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from cardpit_arena.common.newest_first_admin import NewestFirstAdmin
from cardpit_arena.common.read_only_admin import ReadOnly, TabularInline
from cardpit_arena.matches import indexes
from cardpit_arena.matches.lists import MatchList
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.planning import unindexed


class EntrantInline(ReadOnly, TabularInline):
    model = Entrant
    exclude = ["bot"]
    readonly_fields = ["output"]

    def output(self, entrant: Entrant) -> str:
        return entrant.log.text if hasattr(entrant, "log") else ""


class GameFilter(admin.SimpleListFilter):
    title = parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        games = {scope.game for scope in indexes.of_everyone().all()}
        return [(game, game) for game in sorted(games)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Match]) -> QuerySet[Match]:
        return queryset.filter(game=self.value()) if self.value() else queryset


@admin.register(Match)
class MatchAdmin(ReadOnly, NewestFirstAdmin):
    list_display = ["id", "game", "kind", "status", "worker", "outages", "failures", "created_at"]
    list_filter = ["status", "kind", GameFilter]
    exclude = ["seed", "record"]
    readonly_fields = ["released_seed", "created_at"]
    inlines = [EntrantInline]

    def newest(self, request: HttpRequest, rows: QuerySet[Any], before: int | None) -> list[int]:
        game, kind, status = (
            request.GET.get(name, "") for name in ("game", "kind__exact", "status__exact")
        )
        scopes = indexes.of_everyone().where(
            lambda scope: game in ("", scope.game) and kind in ("", scope.kind)
        )
        wanted = Match.objects.filter(unindexed(Q(Exists(rows.filter(pk=OuterRef("pk"))))))
        listed = MatchList(wanted.order_by("-pk").values_list("pk", flat=True), [scopes])
        return (listed.with_status(status) if status else listed).newest(self.list_per_page, before)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        # The admin filters on any column, and ?seed__startswith= would spell a seed out.
        return lookup.split("__")[0] != "seed" and super().lookup_allowed(lookup, value, request)
