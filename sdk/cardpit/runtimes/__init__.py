"""The languages that a bot can be written in."""
