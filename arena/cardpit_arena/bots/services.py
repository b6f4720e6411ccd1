"""Storing and changing bots. An upload starts in `lifecycle.uploads`, which calls these.

Bad input raises ValidationError, keyed by `name`, `games`, `file`, `active_version` or `paused`,
and stores nothing. Callers check that the user may manage the bot.
"""

import unicodedata
from collections.abc import Collection
from typing import BinaryIO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from cardpit.packing import BadUpload, Package, pack_upload
from cardpit_arena.accounts import services as accounts
from cardpit_arena.accounts.models import User
from cardpit_arena.bots import validation
from cardpit_arena.bots.models import Bot, BotGame, BotVersion
from cardpit_arena.bots.runtimes import check_offered
from cardpit_arena.common.errors import as_field_error, field_error


def pack(file: BinaryIO, filename: str) -> Package:
    """Reads an upload, and refuses one that no worker could run."""
    with as_field_error("file", BadUpload):
        package = pack_upload(file, filename)
    check_offered(package)
    return package


@transaction.atomic
def create_bot(owner: User, name: str, games: Collection[str], package: Package) -> BotVersion:
    """Stores a new bot, and returns its first version. The games must have been checked."""
    accounts.lock(owner)
    validation.check_bot_quota(owner)
    bot = Bot(owner=owner, name=unicodedata.normalize("NFC", name.strip()))
    validation.check_name(bot)
    bot.save()
    _set_games(bot, games)
    return _add_version(bot, package)


@transaction.atomic
def add_version(bot: Bot, package: Package) -> BotVersion:
    """Stores the bot's next version. It does not play until it is marked ready."""
    accounts.lock(_owner_of(bot))
    return _add_version(lock(bot.pk), package)


@transaction.atomic
def update_bot(
    bot: Bot,
    *,
    games: Collection[str] | None = None,
    active_version: int | None = None,
    retired: bool | None = None,
    paused: bool | None = None,
) -> Bot:
    """Changes whatever is given, and returns the saved bot. `active_version` is a version's id."""
    owner = _owner_of(bot)
    accounts.lock(owner)
    bot = lock(bot.pk)
    if games is not None:
        validation.check_games(games)
        _set_games(bot, games)
    if active_version is not None:
        _activate(bot, _ready_version(bot, active_version))
    if paused and not bot.paused:
        raise field_error("paused", "Only the arena pauses a bot. To stop it playing, retire it.")
    if paused is False:
        _resume(bot)
    if retired is not None:
        if bot.retired and not retired:
            validation.check_bot_quota(owner)
        bot.retired = retired
    bot.save(update_fields=["retired"])
    return bot


def lock(bot_id: int) -> Bot:
    """Reloads the bot, and holds its row until the transaction ends."""
    return Bot.objects.select_for_update(no_key=True).get(pk=bot_id)


def mark_ready(bot: Bot, version: BotVersion) -> None:
    """Marks the version ready, and activates it unless a later one is active. Needs `lock`."""
    version.status = BotVersion.Status.READY
    version.save(update_fields=["status"])
    if bot.active_version is None or bot.active_version.number < version.number:
        _activate(bot, version)


def mark_rejected(version: BotVersion, error: str, fault_kind: str) -> None:
    """Marks the version rejected, and saves why. Needs `lock`."""
    version.status = BotVersion.Status.REJECTED
    version.fault_kind, version.error = fault_kind, error
    version.save(update_fields=BotVersion.MUTABLE_FIELDS)


def _activate(bot: Bot, version: BotVersion) -> None:
    """Makes the version active. That ends a pause, which was for the old version's faults."""
    if version.pk != bot.active_version_id:
        bot.active_version = version
        bot.save(update_fields=["active_version"])
        _resume(bot)


def _resume(bot: Bot) -> None:
    if bot.paused:
        bot.paused, bot.paused_reason, bot.resumed_at = False, "", timezone.now()
        bot.save(update_fields=["paused", "paused_reason", "resumed_at"])


def _owner_of(bot: Bot) -> User:
    if bot.owner is None:
        raise field_error("__all__", f"{bot} is a house bot, and cannot be changed.", "house")
    return bot.owner


def _add_version(bot: Bot, package: Package) -> BotVersion:
    validation.check_upload_quota(_owner_of(bot))
    return bot.versions.create(
        number=bot.versions.count() + 1,
        file=_store(package),
        sha256=package.sha256,
        entry=package.entry,
        runtime=package.runtime,
        needs=package.needs,
        notes=list(package.notes),
    )


def _store(package: Package) -> str:
    """Saves the package under its hash, and returns the name.

    Equal uploads share one file. The size is checked in case a crash cut the stored one short.
    """
    name = f"bots/{package.sha256[:2]}/{package.sha256}.zip"
    if default_storage.exists(name) and default_storage.size(name) == len(package.data):
        return name
    return default_storage.save(name, ContentFile(package.data))


def _set_games(bot: Bot, games: Collection[str]) -> None:
    bot.entered.all().delete()
    BotGame.objects.bulk_create(BotGame(bot=bot, game=game) for game in set(games))


def _ready_version(bot: Bot, version_id: int) -> BotVersion:
    version = bot.versions.filter(pk=version_id).first()
    if version is None:
        raise field_error("active_version", f"{bot} has no version with the id {version_id}.")
    if version.status != BotVersion.Status.READY:
        raise field_error(
            "active_version", f"{version} is {version.status}. Choose one that is ready."
        )
    return version
