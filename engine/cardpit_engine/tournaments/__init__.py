"""Tournaments as a pure function: `bracket(format, entrants, history)` gives the current state.

Nothing is stepped forward or undone. Every pairing and place is derived from the results so far,
so taking a result away repairs whatever followed from it. Entrants are their seeds, from 0.

Each format is a subclass of `base.TournamentFormat` in a file of its own, listed in `registry`.
"""

from cardpit_engine.tournaments.base import MAX_ENTRIES, Layout, TournamentFormat
from cardpit_engine.tournaments.brackets import Bracket, Standing, bracket, match_count
from cardpit_engine.tournaments.pairings import EXTRA_ROUNDS, History, MatchScores, Pairing, Side
from cardpit_engine.tournaments.registry import (
    TOURNAMENT_FORMATS,
    all_format_settings,
    create_format,
)
from cardpit_engine.tournaments.settings import Setting

__all__ = [
    "EXTRA_ROUNDS",
    "MAX_ENTRIES",
    "TOURNAMENT_FORMATS",
    "Bracket",
    "History",
    "Layout",
    "MatchScores",
    "Pairing",
    "Setting",
    "Side",
    "Standing",
    "TournamentFormat",
    "all_format_settings",
    "bracket",
    "create_format",
    "match_count",
]
