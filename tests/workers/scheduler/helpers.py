def queue_next(matchmaker):
    """Queues one ladder match, on fresh ratings. None if they have all settled."""
    return next(matchmaker.matches(), None)
