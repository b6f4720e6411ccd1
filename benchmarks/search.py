"""`search` against `random` and `basic` in every game: `python benchmarks/search.py [GAME...]`.

Prints a Markdown table. Each match has the default clock and the ladder's setup, cut short. A deal
set is the unit of evidence, since its legs share their cards. The numbers of deal sets were fixed
beforehand, by what each game costs, so that a whole run takes about 20 CPU-minutes.
"""

import argparse
from statistics import fmean, stdev

from scipy.stats import t as student

from cardpit.referee.match import Entrant, Referee
from cardpit_engine import catalog
from cardpit_engine.matches.setups import Setup
from cardpit_engine.options import Value

OPPONENTS = "random", "basic"
HEADINGS = "Game", "Deal sets", "Unit", "Against `random`", "Against `basic`"

# For every game that has the option.
SHORT = {"hands": 4, "rounds": 10, "deals": 1, "max_deals": 1, "max_moves": 40, "max_turns": 30}
SPECIAL: dict[str, dict[str, Value]] = {
    "oh_hell": {"max_hand": 5, "schedule": "down"},
    "cheat": {"max_turns": 8},
    "crazy_eights": {"max_turns": 100},
    "spider": {"max_moves": 150},
    "memory": {"ranks": 4},
    "snap": {"max_flips": 10},
    "spit": {"max_rounds": 1},
    "spoons": {"max_rounds": 1},
}

USUAL_DEAL_SETS = 40
DEAL_SETS = {
    game: count
    for count, games in {
        8: "continental_rummy indian_rummy gin_rummy oklahoma_gin spoons",
        12: "spider",
        20: "durak president canasta contract_rummy kalooki go_fish",
        80: """texas_holdem euchre oh_hell cheat crazy_eights last_card sevens spit baccarat
            blackjack caribbean_stud casino_war three_card_poker video_poker""",
    }.items()
    for game in games.split()
}


def margin(game: str, opponent: str, deals: int) -> tuple[float, float]:
    """By how much `search` leads in a deal set, and half of the 95% interval."""
    declared = catalog.rules_for(game).declared.options
    options = {name: value for name, value in SHORT.items() if name in declared}
    setup = Setup.from_ladder(
        game, 2, options={**options, **SPECIAL.get(game, {})}, deals=deals, seed="search"
    )
    entrants = [Entrant(name, name) for name in ("search", opponent)]
    ours, theirs = Referee(setup, entrants).play().deal_scores
    margins = [one - other for one, other in zip(ours, theirs, strict=True)]
    return fmean(margins), student.ppf(0.975, deals - 1) * stdev(margins) / deals**0.5


def verdict(mean: float, error: float) -> str:
    return "wins" if mean > error else "loses" if mean < -error else "unclear"


def _cells(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=catalog.game_ids())
    parser.add_argument("--times", type=int, default=1, help="so many times the deal sets")
    given = parser.parse_args()
    print(_cells(*HEADINGS), "|---|--:|---|--:|--:|", sep="\n")
    verdicts: dict[str, list[str]] = {opponent: [] for opponent in OPPONENTS}
    for game in given.games:
        rules, deals = catalog.rules_for(game), given.times * DEAL_SETS.get(game, USUAL_DEAL_SETS)
        if rules.luck:
            print(_cells(f"`{game}`", "", rules.unit, "pure luck", "pure luck"))
            continue
        cells = []
        for opponent in OPPONENTS:
            mean, error = margin(game, opponent, deals)
            verdicts[opponent].append(word := verdict(mean, error))
            cells.append(f"{mean:+,.1f} ± {error:,.1f} {word}")
        print(_cells(f"`{game}`", str(deals), rules.unit, *cells), flush=True)
    for opponent, words in verdicts.items():
        counts = ", ".join(f"{word} {words.count(word)}" for word in ("wins", "unclear", "loses"))
        print(f"\nAgainst `{opponent}`: {counts}.")


if __name__ == "__main__":
    main()
