"""Steers the database's query planner."""

from django.db.models import Case, Q, When


def unindexed(condition: Q) -> Q:
    """The same filter, in a form for which no planner will use an index.

    It goes with a list of matches' ids. A planner might start from its index instead, which can
    hold most of the history.
    """
    return Q(Case(When(condition, then=True), default=False)) if condition else condition
