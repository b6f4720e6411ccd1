"""A tournament's standings as CSV, for a spreadsheet."""

import csv
import io

from cardpit_arena.common.spreadsheets import as_text
from cardpit_arena.tournaments.models import Tournament
from cardpit_arena.tournaments.reports import report

COLUMNS = ("place", "seed", "bot", "version", "owner", "status")
LEAGUE_COLUMNS = ("points", "buchholz", "sonneborn_berger")


def standings_csv(tournament: Tournament) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles accents."""
    text, standings = io.StringIO(), report(tournament).standings
    rows = csv.writer(text)
    rows.writerow(COLUMNS + LEAGUE_COLUMNS * any(one.tally for one in standings))
    for one in standings:
        entry, bot = one.entry, one.entry.bot
        version = entry.version.number if entry.version else ""
        names = as_text(bot.name), version, as_text(bot.owner.username if bot.owner else "")
        rows.writerow([one.place, entry.seed, *names, entry.status, *(one.tally or ())])
    return text.getvalue().encode("utf-8-sig")
