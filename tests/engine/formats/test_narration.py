import io
import json

import pytest

from cardpit_engine.formats import narration
from cardpit_engine.formats.files import FileFormat, read_tables
from cardpit_engine.formats.played import PlayedTable
from cardpit_engine.matches.records import read_record
from tests.engine.driving import house_game
from tests.engine.formats.samples import phh, random_record, read


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("hearts", 4, {"max_deals": 1}), ("badugi", 3, {"hands": 2}), ("klondike", 1, {})],
)
def test_a_seats_narration_has_just_what_its_bot_saw(game, seats, options):
    recorded = house_game(game, ["random"] * seats, "1", options)
    played = PlayedTable(0, players=["bot"] * seats, events=recorded.record()["events"])
    for seat in range(seats):
        assert narration.seen_by(played, seat) == recorded.events(seat)
    assert "??" in "".join(narration.narrate(played, 0))
    assert "??" not in "".join(narration.narrate(played))


def test_a_record_is_narrated_even_if_its_game_is_gone():
    lines = list(read_record(io.BytesIO(random_record("hearts", 4, max_deals=1))))
    lines[0]["game"] = "forgotten"
    (played,) = read_tables(
        io.BytesIO("\n".join(map(json.dumps, lines)).encode()), FileFormat.RECORD
    )
    assert sum("takes the trick" in line for line in narration.narrate(played)) == 13


def test_a_hand_is_narrated_in_the_money_of_its_file():
    actions = "d dh p1 AsAh, d dh p2 ????, p2 cbr 1.5, p1 f"
    fields = {"antes": [0, 0], "blinds_or_straddles": [0.25, 0.5], "min_bet": 0.5}
    (played,) = read(phh(actions, **fields, starting_stacks=[10, 10], players=["Ann", "Bo"]))
    assert [line.strip() for line in narration.narrate(played) if line] == [
        "Seats: Ann (0), Bo (1)",
        "Deal 1",
        "stock -> Ann (0): As Ah",
        "stock -> Bo (1): ?? ??",
        "Bo (1) posts a blind of 0.25",
        "Ann (0) posts a blind of 0.5",
        "Bo (1): raise 1.5",
        "Ann (0): fold",
        "Ann (0) -> discards: Ah As",
        "Bo (1) takes back 1",
        "Bo (1) takes 1 from the pot",
        "Ann (0) scores -0.5",
        "Bo (1) scores 0.5",
        "Stacks: 9.5, 10.5",
    ]
