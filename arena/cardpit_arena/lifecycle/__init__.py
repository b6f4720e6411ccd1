"""A match's life, from the queue to its result. Start with `steps.py`."""
