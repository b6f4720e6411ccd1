from itertools import combinations

import pytest

from cardpit_arena.web.tournaments.geometry import BOX_WIDTH, COLUMN, ROW, BracketNode, lay_out
from cardpit_engine.tournaments import History, bracket, create_format


def test_a_pairing_sits_between_its_feeders_and_lines_join_them():
    layout = lay_out(
        {
            "a": BracketNode(0, []),
            "b": BracketNode(0, []),
            "final": BracketNode(1, ["a", "b", "undrawn"]),
        }
    )
    assert layout.corners == {"a": (0, 0), "b": (0, 98), "final": (212, 49)}
    assert layout.lines == {"a": "M184 34H198V83H212", "b": "M184 132H198V83H212"}
    assert (layout.width, layout.height) == (COLUMN + BOX_WIDTH, 2 * ROW)


@pytest.mark.parametrize("section", ["winners", "losers"])
def test_no_boxes_overlap_or_leave_the_drawing_whatever_the_byes(section):
    for entrants in (*range(3, 34), 65, 100, 128):
        pairings = bracket(create_format("double_elimination"), entrants, History()).pairings
        nodes = {
            one.key: BracketNode(
                one.round - 1, [side.source for side in one.sides if not side.loser]
            )
            for one in pairings
            if one.section == section
        }
        layout = lay_out(nodes)
        assert layout.corners.keys() == nodes.keys()
        assert len(layout.lines) == len(nodes) - 1
        corners = layout.corners.values()
        assert all(a.x != b.x or abs(a.y - b.y) >= ROW for a, b in combinations(corners, 2))
        assert all(x + BOX_WIDTH <= layout.width and y + ROW <= layout.height for x, y in corners)
