"""How many times fewer tables paired deals need: `python benchmarks/pairing.py [GAME...]`.

`basic` meets a changed copy of itself, which makes a share of its moves at random, on the game's
ladder setup. A deal set's lead is the sum of its two legs'. Dealt afresh, the legs would be
independent and their variances would add. So the saving, for the same precision, is the sum of the
legs' variances over the variance of their sum. Its 95% interval is a bootstrap over deal sets.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import geometric_mean

import numpy as np
from numpy.typing import NDArray

from cardpit_engine import catalog
from cardpit_engine.bots import new_bot
from cardpit_engine.errors import IllegalMove
from cardpit_engine.matches import lineups
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.setups import Setup

CHANGED = 1  # the entrant that slips
RESAMPLES = 1000


def lead_at(setup: Setup, seating: lineups.Seating, slips: float) -> int:
    """What one table adds to the lead of `basic` over its changed copy."""
    rng, game = Random(f"{seating.seed}/{seating.leg}"), setup.new_game(seating)
    basic = house_bot("basic", setup.game)
    bots = [new_bot(basic, str(rng.random())) for _ in range(setup.seats)]
    while not game.over:
        for seat, turn in [(seat, game.turn(seat, clock=1)) for seat in game.to_act]:
            move = bots[seat].act(turn)
            changed = seating.entrants[seat] == CHANGED
            if changed and rng.random() < slips:
                move = rng.choice(turn.moves)
            try:
                game.play(seat, move)
            except IllegalMove:
                if not changed:
                    raise
                game.play(seat, rng.choice(turn.moves))  # a slip has spoilt its plan
    scores = lineups.entrant_scores(setup.rules, seating.entrants, game.scores)
    return scores.get(1 - CHANGED, 0) - scores.get(CHANGED, 0)


def saving(legs: NDArray[np.int64]) -> float:
    """`legs` has a row for each leg, and a column for each deal set."""
    paired = legs.sum(axis=0).var()
    return float(legs.var(axis=1).sum() / paired) if paired else float("inf")


def measure(game: str, matches: float, slips: float) -> tuple[int, float, float, float]:
    deals = round(matches * catalog.rules_for(game).ladder.deals)
    setup = Setup.from_ladder(game, 2, deals=deals, seed="pairing")
    legs = np.array([[lead_at(setup, one, slips) for one in setup.leg(leg, 2)] for leg in (0, 1)])
    draws = np.random.default_rng(0).integers(deals, size=(RESAMPLES, deals))
    savings = sorted(saving(legs[:, draw]) for draw in draws)
    return deals, saving(legs), savings[RESAMPLES // 40], savings[-1 - RESAMPLES // 40]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=catalog.game_ids())
    parser.add_argument("--matches", type=float, default=3, help="ladder matches' worth of deals")
    parser.add_argument("--slips", type=float, default=0.05, help="the share of random moves")
    given = parser.parse_args()
    families = defaultdict(list)
    print("| Game | Deal sets | Times fewer tables | 95% interval |", "|---|--:|--:|--:|", sep="\n")
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(measure, matches=given.matches, slips=given.slips), given.games)
        for game, (deals, times, low, high) in zip(given.games, found, strict=True):
            print(f"| `{game}` | {deals:,} | {times:.1f} | {low:.1f} to {high:.1f} |", flush=True)
            families[catalog.rules_for(game).family].append(times)
    print("\n| Family | Geometric mean |", "|---|--:|", sep="\n")
    for family, savings in families.items():
        print(f"| {family} | {geometric_mean(savings):.1f} |")


if __name__ == "__main__":
    main()
