from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from cardpit_arena.common.newest_first_admin import NewestFirstAdmin
from cardpit_arena.common.read_only_admin import ModelAdmin, ReadOnly
from cardpit_arena.ratings.models import Ledger, LedgerLine, Rating


@admin.register(Rating)
class RatingAdmin(ReadOnly, ModelAdmin):
    list_display = ["version", "ladder", "elo", "matches", "fitted", "low", "high"]
    list_filter = ["ladder"]
    list_select_related = ["version__bot"]
    ordering = ["ladder", "-elo"]


class LadderFilter(admin.SimpleListFilter):
    title = parameter_name = "ladder"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Ledger.objects.order_by("ladder").values_list("ladder", "ladder"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(ladder=self.value()) if self.value() else queryset


@admin.register(LedgerLine)
class LedgerLineAdmin(ReadOnly, NewestFirstAdmin):
    list_display = ["ladder", "sequence", "kind", "match", "version", "elo", "created_at"]
    list_filter = [LadderFilter, "kind"]
    list_select_related = ["match", "version__bot"]

    def newest(self, request: HttpRequest, rows: QuerySet[Any], before: int | None) -> list[int]:
        order = "pk"
        if request.GET.get("kind__exact") in (LedgerLine.Kind.VOID, LedgerLine.Kind.VERSION):
            rows = rows.exclude(kind=LedgerLine.Kind.MATCH)  # the condition of their index
        elif request.GET.get("ladder"):
            order = "sequence"  # which a ladder's ids follow too
        if before is not None:
            last = LedgerLine.objects.filter(pk=before).values_list(order, flat=True).first()
            rows = rows.filter(**{f"{order}__lt": last or 0})
        return list(rows.order_by(f"-{order}").values_list("pk", flat=True)[: self.list_per_page])
