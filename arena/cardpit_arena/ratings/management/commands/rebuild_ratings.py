from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from cardpit_arena.ratings.rebuilding import BrokenLedger, rated_games, rebuild
from cardpit_engine.catalog import rules_for
from cardpit_engine.errors import BadSetup

MAX_LISTED = 20


class Command(BaseCommand):
    help = "Works out every rating again from the ledger. The arena may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("games", nargs="*", metavar="GAME", help="Every game, unless named.")
        parser.add_argument(
            "--check", action="store_true", help="Change nothing, and exit with 1 if any is wrong."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        rated, check = rated_games(), options["check"]
        try:
            for game in set(options["games"]).difference(rated):
                rules_for(game)
        except BadSetup as why:
            raise CommandError(why, returncode=2) from None
        games = options["games"] or rated
        if not games:
            self.stdout.write("No game has a rated match yet.")
        if wrong := [game for game in games if not self._rebuild_game(game, check)]:
            advice = " Run this without --check to mend what can be mended." if check else ""
            raise CommandError(f"The ratings of {', '.join(wrong)} are not right.{advice}")

    def _rebuild_game(self, game: str, check_only: bool) -> bool:
        """Rebuilds or checks one game, and prints the outcome. True if it is now right."""
        try:
            differences = rebuild(game, check_only=check_only)
        except BrokenLedger as why:
            self.stdout.write(f"{game}: the ledger is damaged: {why}")
            return False
        found = f"{len(differences):,} {'wrong' if check_only else 'mended'}"
        self.stdout.write(f"{game}: {found if differences else 'agrees with the ledger'}")
        for difference in differences[:MAX_LISTED]:
            self.stdout.write(f"  {difference}")
        if len(differences) > MAX_LISTED:
            self.stdout.write(f"  and {len(differences) - MAX_LISTED:,} more")
        return not (check_only and differences)
