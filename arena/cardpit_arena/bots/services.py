"""Making and changing bots.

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
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import Bot, BotGame, BotVersion
from cardpit_arena.bots.runtimes import check_offered
from cardpit_arena.common.refusals import blame, refusal
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match, drop_queued_trials


def create_bot(
    owner: User, name: str, games: Collection[str], file: BinaryIO, filename: str
) -> Bot:
    """A new bot, with its first version's trials queued."""
    validation.check_games(games)
    package = _packed(file, filename)
    with transaction.atomic():
        accounts.lock(owner)
        validation.check_room_for_a_bot(owner)
        bot = Bot(owner=owner, name=unicodedata.normalize("NFC", name.strip()))
        validation.check_name(bot)
        bot.save()
        _enter(bot, games)
        _add_version(bot, package)
    return bot


def add_version(bot: Bot, file: BinaryIO, filename: str) -> BotVersion:
    """A new version, with its trials queued. The active one plays on until they pass."""
    owner = _owner_of(bot)
    package = _packed(file, filename)
    with transaction.atomic():
        accounts.lock(owner)
        return _add_version(_locked(bot.pk), package)


@transaction.atomic
def update_bot(
    bot: Bot,
    *,
    games: Collection[str] | None = None,
    active_version: int | None = None,
    retired: bool | None = None,
    paused: bool | None = None,
) -> Bot:
    """Changes whatever is given, and returns the bot afresh. `active_version` is a version's id."""
    owner = _owner_of(bot)
    accounts.lock(owner)
    bot = _locked(bot.pk)
    if games is not None:
        validation.check_games(games)
        _enter(bot, games)
    if active_version is not None:
        _activate(bot, _ready_version(bot, active_version))
    if paused and not bot.paused:
        raise refusal("paused", "Only the arena pauses a bot. To stop it playing, retire it.")
    if paused is False:
        _resume(bot)
    if retired is not None:
        if bot.retired and not retired:
            validation.check_room_for_a_bot(owner)
        bot.retired = retired
    bot.save(update_fields=["retired"])
    return bot


@transaction.atomic
def pass_trial(version: BotVersion) -> None:
    """One trial has passed. After the last, the version is ready and takes over from older ones."""
    bot = _locked(version.bot_id)
    version.refresh_from_db()
    waiting = Match.objects.trials_of(version).exclude(status=Match.Status.FINISHED)
    if version.status != BotVersion.Status.CHECKING or waiting.exists():
        return
    version.status = BotVersion.Status.READY
    version.save(update_fields=["status"])
    if bot.active_version is None or bot.active_version.number < version.number:
        _activate(bot, version)


@transaction.atomic
def reject(version: BotVersion, error: str, fault_kind: str = "") -> None:
    """A trial has failed. The first failure is the one that the owner is shown."""
    _locked(version.bot_id)
    version.refresh_from_db()
    if version.status == BotVersion.Status.CHECKING:
        version.status = BotVersion.Status.REJECTED
        version.fault_kind, version.error = fault_kind, error
        version.save(update_fields=BotVersion.VERDICT)
        drop_queued_trials(version)


def _activate(bot: Bot, version: BotVersion) -> None:
    """A pause is for what one version did, so another ends it."""
    if version.pk != bot.active_version_id:
        bot.active_version = version
        bot.save(update_fields=["active_version"])
        _resume(bot)


def _resume(bot: Bot) -> None:
    if bot.paused:
        bot.paused, bot.paused_reason, bot.resumed_at = False, "", timezone.now()
        bot.save(update_fields=["paused", "paused_reason", "resumed_at"])


def _packed(file: BinaryIO, filename: str) -> Package:
    with blame("file", BadUpload):
        package = pack_upload(file, filename)
    check_offered(package)
    return package


def _locked(bot_id: int) -> Bot:
    return Bot.objects.select_for_update(no_key=True).get(pk=bot_id)


def _owner_of(bot: Bot) -> User:
    if bot.owner is None:
        raise refusal("__all__", f"{bot} is a house bot, and cannot be changed.", "house")
    return bot.owner


def _add_version(bot: Bot, package: Package) -> BotVersion:
    validation.check_room_for_a_version(_owner_of(bot))
    version = bot.versions.create(
        number=bot.versions.count() + 1,
        file=_store(package),
        sha256=package.sha256,
        entry=package.entry,
        runtime=package.runtime,
        needs=package.needs,
        notes=list(package.notes),
    )
    opponent = house_versions()["random"]
    for game in bot.games:
        create_match(game, [version, opponent], kind=Match.Kind.TRIAL, rated=False)
    return version


def _store(package: Package) -> str:
    """Equal uploads share one file. Its size tells it from one that a crash cut short."""
    name = f"bots/{package.sha256[:2]}/{package.sha256}.zip"
    if default_storage.exists(name) and default_storage.size(name) == len(package.data):
        return name
    return default_storage.save(name, ContentFile(package.data))


def _enter(bot: Bot, games: Collection[str]) -> None:
    bot.entered.all().delete()
    BotGame.objects.bulk_create(BotGame(bot=bot, game=game) for game in set(games))


def _ready_version(bot: Bot, version_id: int) -> BotVersion:
    version = bot.versions.filter(pk=version_id).first()
    if version is None:
        raise refusal("active_version", f"{bot} has no version with the id {version_id}.")
    if version.status != BotVersion.Status.READY:
        raise refusal("active_version", f"{version} is {version.status}. Choose one that is ready.")
    return version
