"""Numbered deals and solutions that others have published."""

import json
import re
from random import Random

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PySolGame
from pysol_cards.random_base import RandomBase

from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import dealt, play

STEP = re.compile(r"Move (a|\d+) cards? from (\w+ \d) to (\w+ \d|the foundations)")


def numbered(number):
    return new_game("freecell", options={"deal_number": number})


def layout(game):
    zones = game.view(0).zones
    return [" ".join(zones[name]).upper() for name in zones if name.startswith("column")]


def test_the_published_freecell_layouts_match(outside_data):
    published = json.loads((outside_data / "freecell/layouts.json").read_text())
    assert len(published) == 7
    assert {number: layout(numbered(number)) for number in published} == published


def test_deal_numbers_agree_with_pysol(thorough):
    first, others = (32_000, 10_000) if thorough else (200, 200)
    for number in [*range(1, first + 1), *Random(0).sample(range(1, 2**31), others), 2**31 - 1]:
        theirs = PySolGame("freecell", number, RandomBase.DEALS_MS)
        assert (
            layout(numbered(number)) == theirs.calc_layout_string(CardRenderer(True)).splitlines()
        )


class FreeCellSolution:
    """Follows a solver's file, which may use any empty cell or column where we offer the first."""

    def __init__(self, path, number):
        self.game = numbered(number)
        self.opening, *self.steps = re.split(r"^(?=Move )", path.read_text(), flags=re.MULTILINE)
        self.ours = {f"stack {n}": f"column{n}" for n in range(8)}
        self.ours |= {f"freecell {n}": f"cell{n}" for n in range(4)}
        self.check_columns(self.opening)

    def follow(self, step):
        count, source, target = STEP.match(step).groups()
        start = f"move {self.ours[source]} {count.replace('a', '1')} "
        if target == "the foundations":
            (move,) = (move for move in self.game.moves(0) if move.startswith(start + "foundation"))
        else:
            move = start + self.first_alike(target)
        play(self.game, move)
        self.check_columns(step)

    def first_alike(self, target):
        """Our zone for their target. If it is empty, it trades names with our first empty one."""
        zones, zone = self.game.view(0).zones, self.ours[target]
        if not zones[zone]:
            first = next(name for name in zones if name[:-1] == zone[:-1] and not zones[name])
            holder = next(theirs for theirs, ours in self.ours.items() if ours == first)
            self.ours[holder], self.ours[target] = zone, first
        return self.ours[target]

    def check_columns(self, step):
        zones = self.game.view(0).zones
        printed = [line[1:].split() for line in step.splitlines() if line.startswith(":")]
        assert printed == [
            [face.upper() for face in zones[self.ours[f"stack {n}"]]] for n in range(8)
        ]


@pytest.mark.parametrize(
    ("name", "number", "moves"),
    [
        ("9", 9, 216),
        ("9-single-card-moves", 9, 392),
        ("24", 24, 138),
        ("1024", 1024, 83),
        ("338741497", 338741497, 128),
    ],
)
def test_a_recorded_freecell_solution_wins(outside_data, name, number, moves):
    solution = FreeCellSolution(outside_data / f"freecell/solution-{name}.txt", number)
    for step in solution.steps:
        solution.follow(step)
    facts = solution.game.view(0).facts
    assert (solution.game.scores, facts["won"], facts["turns"]) == ([52], True, moves)


def test_the_relaxed_solution_is_refused_at_move_17(outside_data):
    solution = FreeCellSolution(outside_data / "freecell/solution-11982-relaxed-illegal.txt", 11982)
    for step in solution.steps[:16]:
        solution.follow(step)
    with pytest.raises(IllegalMove, match=r"takes only \d at a time"):
        solution.follow(solution.steps[16])


def golf_after(folder, board, solution, wrap):
    talon, waste, *columns = (folder / f"golf{board}.board").read_text().splitlines()
    cards = " ".join([dealt(*columns), waste.partition(":")[2], talon.partition(":")[2]])
    game = new_game("golf", options={"wrap": wrap}, cards=cards)
    for column in re.findall(r"Deal talon|Move a card from stack (\d)", solution):
        play(game, f"move column{column} 1 waste" if column else "draw")
    return game


def test_the_recorded_golf_solutions_clear_their_boards(outside_data):
    folder = outside_data / "golf"
    _, *parts = re.split(r"Starting file golf(\d+)", (folder / "golf-1to20.sol.txt").read_text())
    solved = [pair for pair in zip(parts[::2], parts[1::2], strict=True) if "Solved!" in pair[1]]
    assert len(solved) == 19
    trials = [(board, solution, True) for board, solution in solved]
    trials.append((5, (folder / "golf5-no-wrap.sol.txt").read_text(), False))
    for board, solution, wrap in trials:
        game = golf_after(folder, board, solution, wrap)
        assert game.view(0).facts["won"], board
        assert game.scores == [16 - solution.count("Deal talon")]
