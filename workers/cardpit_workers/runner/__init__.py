"""The subprocess that referees one match, and the worker's side of it."""
