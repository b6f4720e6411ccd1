"""Reading bots."""

from django.db.models import Prefetch, Q, QuerySet

from cardpit_arena.bots.models import Bot, BotVersion


def bots() -> QuerySet[Bot]:
    """Every bot, with its owner, games, active version and latest version loaded."""
    newest = BotVersion.objects.order_by("-number")[:1]
    return Bot.objects.select_related("owner", "active_version").prefetch_related(
        "entered", Prefetch("versions", newest, to_attr="newest")
    )


def latest_version(bot: Bot) -> BotVersion:
    """The bot's newest version. It costs no query if the bot came from `bots()`."""
    newest: list[BotVersion] = getattr(bot, "newest", [])
    return newest[0] if newest else bot.versions.latest("number")


def plays(game: str) -> Q:
    """A filter for the bots that play a game. House bots play them all."""
    return Q(pk__in=Bot.objects.filter(entered__game=game)) | ~Q(house="")


def playable(game: str) -> QuerySet[Bot]:
    """The unretired bots that play this game and have an active version, house bots included."""
    active = Bot.objects.filter(plays(game), retired=False, active_version__isnull=False)
    return active.select_related("owner", "active_version")
