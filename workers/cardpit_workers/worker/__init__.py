"""A worker process: its state, its health, and the lease on each match that it plays."""
