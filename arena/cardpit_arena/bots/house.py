"""The house bots' rows. Their code is in the engine."""

from django.db import transaction

from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_engine.matches.house_bots import HOUSE_BOTS

# `search` takes hundreds of times as long as these, so it plays only when somebody asks for it.
LADDER_HOUSE_BOTS = ("random", "basic")


def house_versions() -> dict[str, BotVersion]:
    """Each house bot's one version, by name. Creates any rows that are missing."""
    versions = BotVersion.objects.filter(bot__house__in=HOUSE_BOTS).select_related("bot")
    found = {version.bot.house: version for version in versions}
    return {name: found.get(name) or _create_house_bot(name) for name in HOUSE_BOTS}


def ladder_house_versions() -> list[BotVersion]:
    """The versions of the house bots that the matchmaker may seat."""
    versions = house_versions()
    return [versions[name] for name in LADDER_HOUSE_BOTS]


@transaction.atomic
def _create_house_bot(name: str) -> BotVersion:
    bot, _ = Bot.objects.get_or_create(house=name, defaults={"name": name})
    version, _ = bot.versions.get_or_create(number=1, defaults={"status": BotVersion.Status.READY})
    bot.active_version = version
    bot.save(update_fields=["active_version"])
    return version
