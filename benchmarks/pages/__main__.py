"""Whether pages slow down as an arena's history grows: `python -m benchmarks.pages`.

Asks for every page and API route at two lengths of a made-up history, and prints the database's
work and the time. DATABASE_URL may name an empty database.
"""

import logging
import os
from argparse import ArgumentParser
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection


def main(few: int, many: int, bots: int, queries: bool) -> None:
    from benchmarks.pages.arena import Arena
    from benchmarks.pages.routes import Visitors
    from benchmarks.pages.work import STEPS, first_survey, survey

    logging.disable(logging.WARNING)
    # It would close the connection whose work is being counted.
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "connection_reuse" not in name]
    call_command("migrate", verbosity=0)
    arena = Arena(bots, teams=min(bots, 200))
    visitors = Visitors()
    arena.grow_to(few)
    pages = list(first_survey(arena, visitors))  # which also warms the process
    before = survey(pages, visitors)
    arena.grow_to(many)
    after = survey(pages, visitors)

    unit = f"{STEPS}s of steps" if connection.vendor == "sqlite" else "buffers"
    print(f"At {few:,} and {many:,} matches: {unit}, milliseconds, queries. The most grown last.")
    for page in sorted(pages, key=lambda page: after[page].units - before[page].units):
        one, other = before[page], after[page]
        print(
            f"{one.units:8}{other.units:8}{1000 * one.seconds:7.0f}{1000 * other.seconds:7.0f}"
            f"{len(one.queries):4}{len(other.queries):4}  {page.viewer} {page.path}"
        )
        if queries and other.units > 1.5 * one.units + 50:
            print("   ", *max(other.queries))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--few", type=int, default=100_000, help="matches at first")
    parser.add_argument("--many", type=int, default=1_000_000, help="matches in the end")
    parser.add_argument("--bots", type=int, default=2000)
    parser.add_argument("--queries", action="store_true", help="print a grown page's heaviest")
    arguments = parser.parse_args()
    with TemporaryDirectory() as data:
        os.environ.update(CARDPIT_DATA_DIR=data, DJANGO_SETTINGS_MODULE="cardpit_arena.settings")
        django.setup()
        main(**vars(arguments))
