"""The process in which the scheduler's fits are worked out."""

import psutil
import pytest

from cardpit_arena.common.outages import SchedulerStopped
from cardpit_arena.ratings import fit_process
from cardpit_arena.ratings.fit_process import FitProcess, FitRequest, fit_here
from tests.waiting import eventually, is_gone

RESULTS = [([(1, 1), (2, 2)], 1), ([(2, 1), (3, 2)], 1), ([(1, 1), (3, 1)], 1)] * 1500
REQUEST = FitRequest(versions=[1, 2, 3], anchor=3, save=True)


def test_it_fits_as_this_process_does_through_errors_and_deaths_and_ends_when_idle(monkeypatch):
    others, fitter = set(psutil.Process().children()), FitProcess()
    expected = fit_here(REQUEST, RESULTS)
    try:
        with pytest.raises(RuntimeError, match="Traceback"):
            fitter(FitRequest(b"no tallies"), RESULTS * 10)
        reply = fitter(REQUEST, RESULTS)
        assert reply.fits == expected.fits
        assert fitter(REQUEST._replace(tallies=reply.tallies), ()).fits == expected.fits
        fitter.kill()
        monkeypatch.setattr(fit_process, "IDLE_SECONDS", 0)
        started = []

        def results():
            started.extend(set(psutil.Process().children()) - others)
            yield from RESULTS

        assert fitter(REQUEST, results()).fits == expected.fits
        assert started
        eventually(lambda: all(map(is_gone, started)))
    finally:
        fitter.kill()


def test_it_has_no_credentials_and_is_replaced_if_it_hangs(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://cardpit:secret@localhost/cardpit")
    fitter = FitProcess()
    try:
        expected = fitter(REQUEST, RESULTS).fits
        process = psutil.Process(fitter._process.pid)
        assert "secret" not in str(process.environ())
        process.suspend()
        with monkeypatch.context() as patch:
            patch.setattr(fit_process, "SILENT_SECONDS", 0.05)
            with pytest.raises(RuntimeError, match="hung"):
                fitter(REQUEST, RESULTS)
        assert is_gone(process)
        assert fitter(REQUEST, RESULTS).fits == expected
    finally:
        fitter.kill()


def test_a_fit_that_the_programs_exit_ends_says_so():
    fitter = FitProcess()

    def results():
        fitter.stop()
        yield from RESULTS

    with pytest.raises(SchedulerStopped):
        fitter(REQUEST, results())
