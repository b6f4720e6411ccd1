"""The process in which the scheduler's fits are worked out."""

import subprocess
import sys

import psutil
import pytest

from cardpit_arena.ratings import fit_process
from cardpit_arena.ratings.fit_process import FitProcess, FitRequest, fit_here
from tests.waiting import eventually, is_gone

RESULTS = [([(1, 1), (2, 2)], 1), ([(2, 1), (3, 2)], 1), ([(1, 1), (3, 1)], 1)] * 1500
REQUEST = FitRequest(versions=[1, 2, 3], anchor=3, save=True)
SERVER = """
import django, sys
django.setup()
import cardpit_arena.urls, cardpit_workers.commands.embedded
from cardpit_engine.stats.margins import Unit, margin_in
from cardpit_workers.scheduler.periodic import PERIODIC_TASKS

(fitting,) = [task for task in PERIODIC_TASKS if task.name == "Fitting ratings"]
fitter, = fitting.work.args
assert fitter(cardpit_arena.ratings.fit_process.FitRequest(), ()).fits == {}
assert margin_in(Unit("points", 1), [1, 2, 4], [0, 0, 0]).low < 0
sys.exit(" ".join({"numpy", "scipy"} & sys.modules.keys()) or 0)
"""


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


def test_an_arenas_own_process_loads_neither_numpy_nor_scipy(tmp_path, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "cardpit_arena.settings")
    monkeypatch.setenv("CARDPIT_DATA_DIR", str(tmp_path))
    server = subprocess.run([sys.executable, "-c", SERVER], capture_output=True, text=True)
    assert (server.returncode, server.stderr) == (0, "")
