"""Cardpit's speed beside release 0.1.0, its peers and its targets.

Run it on an otherwise idle machine. It prints a Markdown table, and exits with status 1 if a target
is missed.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pkgutil import resolve_name

from benchmarks.speed import servers
from benchmarks.speed.report import HEADING, Row, hardware

ALONE = {
    "baseline-matches": "baseline.matches:compare_matches",
    "baseline-engine": "baseline.matches:compare_engines",
    "baseline-ladder": "baseline.arenas:compare_ladders",
    "baseline-tournament": "baseline.arenas:compare_tournaments",
    "match": "matches:whole_match",
    "start": "matches:fixed_cost",
    "length": "matches:longer_matches",
    "engine": "engine:compare_with_peers",
    "slowest": "engine:slowest_games",
    "clone": "engine:clones",
    "rl": "learning:compare_environments",
}
# These can be imported only once Django knows its servers.
WITH_SERVERS = {
    "workers": "workers:scaling",
    "pages": "scale:pages",
    "ratings": "scale:ratings",
    "capacity": "capacity:overheads",
    "baseline-services": "baseline.services:compare_overheads",
    "slots": "slots:sleeping_slots",
}
PARTS = ALONE | WITH_SERVERS


def measure(parts: Sequence[str]) -> Iterator[Row]:
    with ExitStack() as stack:
        given: list[servers.Servers] = []
        for part in (part for part in PARTS if part in parts):
            if part in WITH_SERVERS and not given:
                given.append(stack.enter_context(servers.running()))
            yield from resolve_name(f"benchmarks.speed.{PARTS[part]}")(*given)


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args(arguments).parts or list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; the parts are {', '.join(PARTS)}")
    print(f"On {hardware()}.\n\n{HEADING}", flush=True)
    missed = False
    for row in measure(parts):
        print(row, flush=True)
        missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
