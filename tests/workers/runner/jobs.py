"""Short jobs, and the runner that plays one."""

from pathlib import Path
from tempfile import mkdtemp

import psutil

from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.runner.process import run_job
from tests import bots
from tests.runners import all_runners
from tests.waiting import eventually

HOUSE = [JobEntrant(name, house=name) for name in ("random", "basic")]
# It has two threads once it has been asked for a move.
ASLEEP = bots.source("threading.Timer(600, print).start(); time.sleep(600)", "import threading")


class Jobs:
    """Makes jobs, each with its own scratch folder."""

    def __init__(self, folder):
        self._folder = folder

    def house(self, game="texas_holdem", seats=2, options=None, seed="seed", deals=1, **fields):
        options = {"hands": 2} if options is None else options
        return Job(game, seats, options, deals, seed, HOUSE, self._scratch(), [], **fields)

    def solo(self, source=None, **fields):
        """One process of one bot makes one move."""
        entrants = [self.bot(source or bots.source())]
        return Job("klondike", 1, {"max_moves": 1}, 1, "s", entrants, self._scratch(), [], **fields)

    def bot(self, source):
        folder = bots.write(Path(self._scratch()), source).parent
        return JobEntrant("bot", folder=str(folder), entry="bot.py")

    def _scratch(self):
        return mkdtemp(dir=self._folder)


def warm_runner(jobs):
    """Plays a match, and returns the only runner, which is then idle."""
    run_job(jobs.house())
    (runner,) = all_runners()
    return runner


def has_a_sleeping_bot(runner):
    try:
        return any(one.num_threads() > 1 for one in runner.children(recursive=True))
    except psutil.NoSuchProcess:
        return False


def bots_parent_of(runner):
    """Its bubblewrap and its Python, once the last bot's init has exited and been waited for."""
    return eventually(lambda: len(found := runner.children(recursive=True)) == 2 and found, 30)


class Stop(Exception):
    """Interrupts a match."""


def stop(*_):
    raise Stop
