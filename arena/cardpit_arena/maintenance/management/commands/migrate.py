from typing import Any

from django.core.management.commands import migrate

from cardpit_arena.common.database import migration_lock


class Command(migrate.Command):
    """Django's `migrate` under a lock, so that several processes may run it at once."""

    def handle(self, *args: Any, **options: Any) -> None:
        with migration_lock():
            super().handle(*args, **options)
