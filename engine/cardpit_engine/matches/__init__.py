"""A match between entrants: its set-up, seating, result and record."""
