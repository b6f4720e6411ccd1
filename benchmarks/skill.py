"""`basic` against `random` on each game's ladder setup: `python benchmarks/skill.py [GAME...]`.

Prints a Markdown table. A deal set is the unit of evidence, since its legs share their cards.
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from io import BytesIO
from statistics import fmean, stdev

from scipy.stats import t as student

from cardpit.referee.match import Entrant, Referee
from cardpit_engine import catalog
from cardpit_engine.matches import lineups
from cardpit_engine.matches.records import read_record
from cardpit_engine.matches.setups import Setup

ENTRANTS = [Entrant("basic", "basic"), Entrant("random", "random")]
HEADINGS = "Game", "Deal sets", "Margin a deal set", "Unit", "`basic` wins", "Tables capped"


def row(game: str, matches: int) -> str:
    rules = catalog.rules_for(game)
    setup = Setup.from_ladder(game, 2, deals=matches * rules.ladder.deals, seed="skill")
    record = BytesIO()
    result = Referee(setup, ENTRANTS, record=record).play().result
    record.seek(0)
    margins: Counter[int] = Counter()
    for line in read_record(record):
        if line["kind"] == "table":
            scores = lineups.entrant_scores(rules, line["entrants"], line["scores"])
            margins[line["deal_set"]] += scores.get(0, 0) - scores.get(1, 0)
    mean, count = fmean(margins.values()), setup.deals
    error = student.ppf(0.975, count - 1) * stdev(margins.values()) / count**0.5
    verdict = "pure luck" if rules.luck else "yes" if mean > error else "**not shown**"
    capped = f"{result.capped / result.tables:.1%}"
    return _cells(
        f"`{game}`", f"{count:,}", f"{mean:+,.1f} ± {error:,.1f}", rules.unit, verdict, capped
    )


def _cells(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=catalog.game_ids())
    parser.add_argument("--matches", type=int, default=3, help="ladder matches' worth of deal sets")
    given = parser.parse_args()
    print(_cells(*HEADINGS), "|---|--:|--:|---|---|--:|", sep="\n")
    with ProcessPoolExecutor() as pool:
        for line in pool.map(partial(row, matches=given.matches), given.games):
            print(line, flush=True)


if __name__ == "__main__":
    main()
