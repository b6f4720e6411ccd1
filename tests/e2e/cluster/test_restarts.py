"""The fault test's measure of a restart leaves out only the time in which none was possible."""

import pytest

from tests.e2e.cluster.faults.restarts import QUEUE, Attempt, Disruption, measure

OWN, ANOTHER = Disruption("a", 1, 60), Disruption("c", 0, 60)
OLDER, NEWER = Attempt(2, 1, "b.1", 0, 51), Attempt(2, 1, "b.1", 16, 51)


@pytest.mark.parametrize(
    ("disruptions", "beside", "counted"),
    [
        ([], [], 50),
        ([], [OLDER, Attempt(3, 1, "c.1", 0, 51)], 50),
        ([Disruption(QUEUE, 20, 30)], [], 40),
        ([Disruption(QUEUE, 20, 30)], [NEWER._replace(match=n) for n in range(2, 9)], 50),
        ([ANOTHER], [], 50),
        ([ANOTHER], [NEWER], 50),
        ([ANOTHER], [OLDER], 12),
    ],
    ids=["idle", "no fault", "no queue", "often passed", "a free slot", "passed", "no slot"],
)
def test_what_counts_of_a_restart_after_50_seconds(disruptions, beside, counted):
    attempts = [Attempt(1, 1, "a.1", 0, 13, lost=True), Attempt(1, 2, "b.1", 51, 55), *beside]
    (restart,) = measure(attempts, [("a.1", 1)], [OWN, *disruptions], dict.fromkeys("abc", 1))
    assert (restart.seconds, restart.counted) == pytest.approx((50, counted), abs=0.2)
