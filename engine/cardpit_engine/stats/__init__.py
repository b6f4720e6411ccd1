"""Ratings and margins: Elo, the Bradley-Terry fit, and confidence intervals."""
