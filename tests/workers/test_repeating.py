from threading import Event

import pytest

from cardpit_workers.repeating import repeat
from cardpit_workers.scheduler.leadership import Deposed


@pytest.mark.parametrize(("error", "logged"), [(Deposed, False), (ZeroDivisionError, True)])
def test_work_that_a_stop_cuts_short_is_no_error(caplog, error, logged):
    stop = Event()

    def work():
        stop.set()
        raise error

    repeat("Working", work, 0, stop)
    assert ("Working failed" in caplog.text) == logged
