"""What an arena's own process must not load, since it would then hold it while idle."""

import os
import subprocess
import sys

ARENA = """
import sys
from cardpit_workers.commands import startup, web_server
startup._set_up_django()
web_server.server()
import cardpit_workers.commands.embedded
from cardpit_arena.ratings.fit_process import FitRequest
from cardpit_engine.stats.margins import Unit, margin_in
from cardpit_workers.scheduler.periodic import PERIODIC_TASKS

(fitting,) = [task for task in PERIODIC_TASKS if task.name == "Fitting ratings"]
fitter = fitting.work.__self__.fitter
assert fitter(FitRequest(), ()).fits == {}
assert margin_in(Unit("points", 1), [1, 2, 4], [0, 0, 0]).low < 0
print(*{"grpc", "numpy", "psycopg", "requests", "scipy"} & sys.modules.keys())
"""


def test_an_arena_on_sqlite_loads_no_large_library_that_it_can_do_without(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"} | {
        "DJANGO_SETTINGS_MODULE": "cardpit_arena.settings",
        "CARDPIT_DATA_DIR": str(tmp_path),
    }
    arena = subprocess.run(
        [sys.executable, "-c", ARENA], env=environment, capture_output=True, text=True
    )
    assert (arena.returncode, arena.stdout.split()) == (0, []), arena.stderr
