"""Matches, their entrants and results, and the rules for trials, challenges and pausing."""
