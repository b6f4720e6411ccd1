from django.contrib import admin

from cardpit_arena.common.read_only_admin import ModelAdmin, ReadOnly
from cardpit_arena.ratings.models import LedgerLine, Rating


@admin.register(Rating)
class RatingAdmin(ReadOnly, ModelAdmin):
    list_display = ["version", "game", "elo", "matches", "fitted", "low", "high"]
    list_filter = ["game"]
    list_select_related = ["version__bot"]
    ordering = ["game", "-elo"]


@admin.register(LedgerLine)
class LedgerLineAdmin(ReadOnly, ModelAdmin):
    list_display = ["game", "sequence", "kind", "match", "version", "elo", "created_at"]
    list_filter = ["game", "kind"]
    list_select_related = ["match", "version__bot"]
    ordering = ["game", "-sequence"]
