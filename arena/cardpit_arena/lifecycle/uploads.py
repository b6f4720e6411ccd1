"""Uploading a bot: stores the version and queues its trials, in one transaction.

Bad input raises ValidationError, keyed by `name`, `games` or `file`, and stores nothing.
"""

from collections.abc import Collection
from typing import BinaryIO

from django.db import transaction

from cardpit_arena.accounts.models import User
from cardpit_arena.bots import services as bots
from cardpit_arena.bots import validation
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.lifecycle import steps


def upload_bot(
    owner: User, name: str, games: Collection[str], file: BinaryIO, filename: str
) -> Bot:
    """Creates a bot, and queues its first version's trials."""
    validation.check_games(games)
    package = bots.pack(file, filename)
    with transaction.atomic():
        version = bots.create_bot(owner, name, games, package)
        steps.queue_trials(version)
    return version.bot


def upload_version(bot: Bot, file: BinaryIO, filename: str) -> BotVersion:
    """Adds a version, and queues its trials. The active version plays on until they pass."""
    package = bots.pack(file, filename)
    with transaction.atomic():
        version = bots.add_version(bot, package)
        steps.queue_trials(version)
    return version
