"""Cardpit's speed beside its peers and its targets. Run it on an otherwise idle machine.

It prints a Markdown table, and exits with status 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence

from benchmarks.speed import engine, matches
from benchmarks.speed.report import HEADING, Row, hardware

PARTS: dict[str, Callable[[], Iterator[Row]]] = {
    "match": matches.whole_match,
    "engine": engine.beside_the_peers,
    "slowest": engine.slowest_games,
    "clone": engine.clones,
    "start": matches.fixed_cost,
    "length": matches.longer_matches,
}


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args(arguments).parts or PARTS
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; the parts are {', '.join(PARTS)}")
    print(f"On {hardware()}.\n\n{HEADING}", flush=True)
    missed = False
    for part in parts:
        for row in PARTS[part]():
            print(row, flush=True)
            missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
