"""Reading bots, and who may see what of them."""

from typing import Protocol

from django.db.models import Prefetch, Q, QuerySet

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot, BotVersion


class Owned(Protocol):
    """A bot, or what a list knows of one."""

    @property
    def owner_id(self) -> int | None: ...


def bots() -> QuerySet[Bot]:
    """Every bot, with its owner, games, active version and latest version loaded."""
    newest = BotVersion.objects.order_by("-number")[:1]
    return Bot.objects.select_related("owner", "active_version").prefetch_related(
        "entered", Prefetch("versions", newest, to_attr="newest")
    )


def latest_version(bot: Bot) -> BotVersion:
    """Costs no query for a bot that came from `bots()`."""
    newest: list[BotVersion] = getattr(bot, "newest", [])
    return newest[0] if newest else bot.versions.latest("number")


def plays(game: str) -> Q:
    """A filter for the bots that play a game. House bots play them all."""
    return Q(pk__in=Bot.objects.filter(entered__game=game)) | ~Q(house="")


def contenders(game: str) -> QuerySet[Bot]:
    """The bots that could sit down to this game now, house bots included."""
    able = Bot.objects.filter(plays(game), retired=False, active_version__isnull=False)
    return able.select_related("owner", "active_version")


def owns(viewer: Viewer, bot: Owned) -> bool:
    """Only its owner changes a bot or downloads its files."""
    return viewer.is_authenticated and bot.owner_id == viewer.pk


def may_inspect(viewer: Viewer, bot: Owned) -> bool:
    """Tracebacks and output can quote a bot's code, so they are for its owner and staff."""
    return viewer.is_staff or owns(viewer, bot)


def error_shown(viewer: Viewer, version: BotVersion) -> str | None:
    """Why a version was rejected: in full for its owner and staff, else the fault's kind."""
    if version.fault_kind and not may_inspect(viewer, version.bot):
        return version.fault_kind
    return version.error or None
