from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from cardpit_arena.bots import services
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.common.read_only_admin import ModelAdmin, ReadOnly, TabularInline


class VersionInline(ReadOnly, TabularInline):
    model = BotVersion
    fields = ["number", "status", "fault_kind", "created_at"]
    readonly_fields = ["created_at"]
    ordering = ["-number"]
    show_change_link = True


@admin.register(Bot)
class BotAdmin(ReadOnly, ModelAdmin):
    list_display = ["name", "owner", "active_version", "retired", "paused", "created_at"]
    list_filter = ["retired", "paused"]
    list_select_related = ["owner", "active_version__bot"]
    search_fields = ["name", "owner__username"]
    readonly_fields = ["games", "created_at"]
    inlines = [VersionInline]
    actions = ["retire"]

    def has_retire_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("bots.change_bot")

    @admin.action(description="Retire the selected users' bots", permissions=["retire"])
    def retire(self, request: HttpRequest, bots: Any) -> None:
        retiring = bots.filter(house="")
        for bot in retiring:
            services.update_bot(bot, retired=True)
        self.message_user(request, f"Bots retired: {len(retiring)}.")


@admin.register(BotVersion)
class BotVersionAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "status", "fault_kind", "created_at"]
    list_filter = ["status", "runtime"]
    list_select_related = ["bot"]
    search_fields = ["bot__name", "sha256"]
    # The file store has no addresses to link to.
    exclude = ["file"]
    readonly_fields = ["created_at"]
