from django.contrib import admin

from cardpit_arena.common.read_only_admin import ModelAdmin, ReadOnly, TabularInline
from cardpit_arena.tournaments.models import AuditLine, Entry, Tournament


class EntryInline(ReadOnly, TabularInline):
    model = Entry


class AuditInline(ReadOnly, TabularInline):
    model = AuditLine


@admin.register(Tournament)
class TournamentAdmin(ReadOnly, ModelAdmin):
    list_display = ["name", "game", "format", "organiser", "status", "created_at"]
    list_filter = ["status", "format"]
    inlines = [EntryInline, AuditInline]
