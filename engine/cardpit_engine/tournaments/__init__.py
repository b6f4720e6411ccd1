"""Tournaments as a pure function: `bracket(format, field, history)` says where one stands.

Nothing is stepped forward or undone. Every pairing and place is derived from the results so far,
so taking a result away repairs whatever followed from it. Entrants are their seeds, from 0.
"""

from cardpit_engine.tournaments.base import KINDS, Format
from cardpit_engine.tournaments.brackets import Bracket, Standing, bracket, match_count
from cardpit_engine.tournaments.pairings import EXTRA_ROUNDS, History, Pairing, Played, Side

__all__ = [
    "EXTRA_ROUNDS",
    "KINDS",
    "Bracket",
    "Format",
    "History",
    "Pairing",
    "Played",
    "Side",
    "Standing",
    "bracket",
    "match_count",
]
