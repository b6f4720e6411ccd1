"""The running processes: the list of workers, and which scheduler leads."""
