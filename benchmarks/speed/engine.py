"""The engine alone: beside its peers, in its slowest game, and cloning."""

from collections.abc import Iterator
from statistics import median

from benchmarks.speed import peers
from benchmarks.speed.playing import HOLDEM, cloning, random_play
from benchmarks.speed.report import Row
from benchmarks.speed.slices import Ratio, Work, alternate, for_seconds
from cardpit_engine.catalog import game_ids, rules_for

ROUNDS, SECONDS = 25, 0.1
SURVEY_ROUNDS, SURVEY_SECONDS = 5, 0.03
SLOWEST_COUNT = 4  # the survey's worst games, which are then measured properly
MOVES_A_CLONE = 3


def compare_with_peers() -> Iterator[Row]:
    holdem = random_play("texas_holdem", 2, HOLDEM, fewer=True)
    yield comparison_row("Hold'em against RLCard", holdem, peers.rlcard_holdem(), None)
    yield comparison_row(
        "Hold'em against OpenSpiel", holdem, peers.open_spiel("texas_holdem"), None
    )
    for game, target in ("hearts", 0.3), ("bridge", 0.3), ("gin_rummy", 1):
        work = f"{rules_for(game).name} against OpenSpiel"
        yield comparison_row(work, _on_its_ladder(game), peers.open_spiel(game), target)


def slowest_games() -> Iterator[Row]:
    """Ours builds a view for each decision, since RLCard builds an observation."""
    games = {game: _on_its_ladder(game, views=True) for game in game_ids()}
    rates = _best_rates(games)
    theirs = peers.rlcard_gin_with_observations()
    for game in sorted(rates, key=rates.__getitem__)[:SLOWEST_COUNT]:
        work = f"{rules_for(game).name}, among the slowest, against RLCard's Gin Rummy"
        yield comparison_row(work, games[game], theirs, 1)


def clones() -> Iterator[Row]:
    """A move here is a decision of random play, with its share of the dealing and the scoring."""
    plays = {game: _on_its_ladder(game) for game in game_ids()}
    copies = {game: cloning(game, *_ladder(game)) for game in game_ids()}
    moves, copied = _best_rates(plays), _best_rates(copies)
    costs = {game: moves[game] / copied[game] for game in game_ids()}
    yield Row("`clone()` in moves, in the median game", f"{median(costs.values()):.2f}x")
    dearest = sorted(costs, key=costs.__getitem__, reverse=True)[:SLOWEST_COUNT]
    for game in dict.fromkeys(["texas_holdem", "hearts", *dearest]):
        ratio, _, rate = _compare(plays[game], copies[game])
        work = f"`clone()` in moves, {rules_for(game).name}"
        work += ", among the dearest" * (game in dearest)
        met = ratio.middle <= MOVES_A_CLONE
        yield Row(work, str(ratio), f"at most {MOVES_A_CLONE}x", met, f"{1e6 / rate:.1f} µs")


def _ladder(game: str) -> tuple[int, dict[str, object]]:
    ladder = rules_for(game).ladder
    return ladder.seats, dict(ladder.options)


def _on_its_ladder(game: str, *, views: bool = False) -> Work:
    return random_play(game, *_ladder(game), views=views)


def _best_rates(works: dict[str, Work]) -> dict[str, float]:
    """The highest rate of each work over several rounds, since other load can only lower it."""
    slices = {name: for_seconds(work, SURVEY_SECONDS) for name, work in works.items()}
    return {name: max(rates) for name, rates in alternate(slices, SURVEY_ROUNDS).items()}


def _compare(one: Work, other: Work) -> tuple[Ratio, float, float]:
    slices = {"one": for_seconds(one, SECONDS), "other": for_seconds(other, SECONDS)}
    first, second = alternate(slices, ROUNDS).values()
    return Ratio.of(first, second), median(first), median(second)


def comparison_row(work: str, ours: Work, theirs: Work, target: float | None) -> Row:
    ratio, our_rate, their_rate = _compare(ours, theirs)
    rates = f"{our_rate:,.0f} and {their_rate:,.0f} decisions/s"
    if target is None:
        return Row(work, str(ratio), source=rates)
    return Row(work, str(ratio), f"{target}x", ratio.middle >= target, rates)
