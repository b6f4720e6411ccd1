"""Which tests a run takes, how to repeat one that fails, and which may be skipped in CI."""

import gc
import os
import shlex
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings

from tests import slices

TOOLS = Path(__file__).parents[1] / ".tools/bin"  # filled by scripts/test-tools


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every matrix whole, and slow tests")


def pytest_configure(config):
    # At the default of 700, the garbage collector takes about a seventh of a run.
    gc.set_threshold(50_000)
    settings.register_profile(
        "cardpit",
        max_examples=1000 if config.getoption("--all") else 100,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("cardpit")
    # xdist's workers start later and inherit this, so they agree even if HEAD moves meanwhile.
    os.environ[slices.VARIABLE] = slices.name()
    os.environ["PATH"] += f"{os.pathsep}{TOOLS}"
    _hide_own_arenas(config)
    # A shell's background job ignores Ctrl-C, and so would every process that a test starts.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _hide_own_arenas(config):
    """Keeps the developer's logins, and those arenas' limits, from the commands that tests run."""
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    empty = TemporaryDirectory(prefix="cardpit-settings-")
    config.add_cleanup(empty.cleanup)
    Path(empty.name, "pip").symlink_to(own / "pip")  # which may name the only index in reach
    os.environ["XDG_CONFIG_HOME"] = empty.name
    os.environ.pop("CARDPIT_ARENA", None)


def pytest_report_header(config):
    if config.getoption("--all"):
        return "slice: every matrix whole"
    return f"slice: repeat it with {slices.VARIABLE}={shlex.quote(slices.name())}"


@pytest.hookimpl(tryfirst=True)  # so that `-m` sees the marks
def pytest_collection_modifyitems(config, items):
    for item in filter(_commits_transactions, items):
        item.add_marker("transactional")
    if not config.getoption("--all"):
        _deselect(config, items, "slow")
    if _on_postgresql():
        _deselect(config, items, "sqlite_only")


@pytest.hookimpl(tryfirst=True)  # after Django's ordering, and before xdist reads the list
def pytest_collection_finish(session):
    session.items.sort(key=lambda item: not item.get_closest_marker("starts_early"))


def _deselect(config, items, marker):
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(marker)])
    items[:] = [item for item in items if not item.get_closest_marker(marker)]


def _commits_transactions(item):
    """Whether the test really commits, as any test of locks or races must.

    Those that do so only to share their data with a browser's server are left out.
    """
    mark = item.get_closest_marker("django_db")
    commits = "transactional_db" in item.fixturenames or (mark and mark.kwargs.get("transaction"))
    return commits and "live_server" not in item.fixturenames


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # SQLite may skip these. They run again on PostgreSQL, and that run may not.
    if _on_postgresql() or not _runs_again_on_postgresql(item):
        _fail_if_skipped_in_ci(report)
    if report.failed:
        report.sections.append(("To repeat this test", _command_to_repeat(item)))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    _fail_if_skipped_in_ci(report)
    return report


def _fail_if_skipped_in_ci(report):
    """Turns a skip into a failure, so that a missing program cannot leave a promise untested."""
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        _, _, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = (
            f"{reason}\nWith CI=true no test may skip. See docs/architecture.md#tests."
        )


def _runs_again_on_postgresql(item):
    """Whether `make test` selects the test for its second run."""
    in_folders = item.nodeid.startswith(("tests/arena/", "tests/workers/"))
    marks = {mark.name for mark in item.iter_markers()}
    return in_folders and "transactional" in marks and "slow" not in marks


def _on_postgresql():
    return os.environ.get("DATABASE_URL", "").startswith("postgres")


def _command_to_repeat(item):
    words = [".venv/bin/pytest", item.nodeid]
    if _on_postgresql():
        words = [".venv/bin/python", "-m", "tests.e2e.servers", *words]
    if item.config.getoption("--all"):
        return shlex.join([*words, "--all"])
    return f"{slices.VARIABLE}={shlex.quote(slices.name())} {shlex.join(words)}"


@pytest.fixture(scope="session")
def thorough(request):
    """True with `--all`: use it to widen a seeded slice."""
    return request.config.getoption("--all")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of recorded games that others have published. docs/evidence.md lists them."""
    if not (folder := os.environ.get("CARDPIT_TEST_DATA")):
        pytest.skip("CARDPIT_TEST_DATA does not name a folder of recorded games")
    return Path(folder)
