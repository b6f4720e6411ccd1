import json
from pathlib import Path

import pytest

from tests.engine.formats.samples import ALL_IN, HAND, PBN, phh
from tests.sdk.cli.test_cli import SHORT, run


@pytest.fixture(autouse=True)
def _samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hands").write_text(f"[1]\n{HAND}[2]\n{phh(ALL_IN, variant='NS')}[3]\n{HAND}")
    Path("boards").write_text(f'{PBN}\n[Event "Not played"]\n')
    run("play", "texas_holdem", "basic", "random", *SHORT, "--seed", "7", "--record", "match")


def lines(*arguments, status=0):
    return list(map(json.loads, run(*arguments, "--json", status=status).stdout.splitlines()))


def test_verify_prints_a_line_for_each_hand_and_board():
    first, lacking, last, board, unplayed = lines("verify", "hands", "boards", status=1)
    passed = {"index": 0, "ok": True, "error": None}
    assert first == {"file": "hands", **passed, "stacks": [60, 60, 50]} == last | {"index": 0}
    assert (lacking["index"], lacking["ok"], lacking["stacks"]) == (1, False, None)
    result = {"contract": "4SX", "declarer": "N", "tricks": 10, "score": 790}
    assert board == {"file": "boards", **passed, **result}
    assert unplayed == board | {"index": 1} | dict.fromkeys(result)


def test_a_board_without_an_auction_does_not_fail_its_file():
    assert run("verify", "boards").stdout == "boards: all 2 ok (1 where it has no auction)\n"


def test_replay_prints_one_table_as_one_seat_saw_it():
    assert run("replay", "match").stdout.count("Table ") == 2
    shown = run("replay", "match", "--table", 1, "--seat", 0).stdout
    assert shown.startswith("Table 1: texas_holdem\nSeats: random (0), basic (1)\n")
    assert "stock -> basic (1): ?? ??" in shown
    assert "stock -> random (0): ??" not in shown
    (table,) = lines("replay", "match", "--table", 1, "--seat", 0)
    dealt = {tuple(event["cards"]) for event in table["events"] if event["target"] == "hand1"}
    assert dealt == {("??", "??")}


def test_replay_names_a_hand_that_it_cannot_play_and_prints_the_rest():
    result = run("replay", "hands", status=1)
    assert result.stdout.count("Stacks: 60, 60, 50") == 2
    assert "hands, hand 1: Cardpit does not play variant 'NS'" in result.stderr
    assert "Zoë (N): bid 4s" in run("replay", "boards").stdout


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_the_text_of_a_file_stays_text(command):
    evil = "[red]\x1b[2J\n\u202e"
    hands = phh(ALL_IN, players=[evil] * 3), phh(evil), phh(ALL_IN, variant=evil)
    Path("hands").write_text("".join(f"[{n}]\n{hand}" for n, hand in enumerate(hands)))
    shown = run(command, "hands", status=1).output
    assert "[red]" in shown
    assert shown.replace("\n", "").isprintable()


def test_convert_writes_a_file_that_verify_reads():
    run("convert", "match", "--to", "phh", "--output", "match.phhs")
    assert Path("match.phhs").read_text() == run("convert", "match", "--to", "PHH").stdout
    assert run("verify", "match.phhs").stdout == "match.phhs: all 4 ok\n"


def test_a_failed_conversion_leaves_the_earlier_file():
    Path("match").write_bytes(Path("match").read_bytes()[:-20])
    before = Path("hands").read_text()
    assert "cut short" in run("convert", "match", "--to", "phh", "-o", "hands", status=1).stderr
    assert Path("hands").read_text() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("replay nowhere", "there is no file nowhere"),
        ("replay match --table 2", "there is no table 2; the file has 2"),
        ("replay boards --seat 4", "its seats are 0 to 3"),
        ("convert match --to pbn", "PBN holds only bridge"),
        ("convert hands --to phh", "only Cardpit's own records"),
        ("convert match --to phh --output match", "would replace the record"),
        ("convert match --to phh --output no/where", "cannot write no/where"),
    ],
)
def test_bad_usage_gets_one_clear_line(arguments, message):
    (line,) = run(*arguments.split(), status=2).stderr.splitlines()
    assert message in line
