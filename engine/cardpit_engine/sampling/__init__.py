"""`turn.sample()`: builds a table that fits what one seat has seen, with hidden cards guessed.

`history` keeps the seat's events. `tracker` reads them and narrows the `candidates` for each hidden
position. `assigner` draws a card for each position, and `sampler` builds the table.
"""
