from django.contrib import admin
from django.http import HttpRequest

from cardpit_arena.common.read_only_admin import ModelAdmin, ReadOnly, TabularInline
from cardpit_arena.matches.models import Entrant, Match


class EntrantInline(ReadOnly, TabularInline):
    model = Entrant
    readonly_fields = ["output"]

    def output(self, entrant: Entrant) -> str:
        return entrant.log.text if hasattr(entrant, "log") else ""


@admin.register(Match)
class MatchAdmin(ReadOnly, ModelAdmin):
    list_display = ["id", "game", "kind", "status", "worker", "outages", "failures", "created_at"]
    list_filter = ["status", "kind", "game"]
    exclude = ["seed", "record"]
    readonly_fields = ["released_seed", "created_at"]
    inlines = [EntrantInline]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        # The admin filters on any column, and ?seed__startswith= would spell a seed out.
        return lookup.split("__")[0] != "seed" and super().lookup_allowed(lookup, value, request)
