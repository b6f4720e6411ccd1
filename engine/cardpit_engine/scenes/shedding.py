"""Shedding games: long hands, and a pile in the middle to play them on."""

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.base import Scene
from cardpit_engine.scenes.pieces import ACE_LOW, STOCK, fan, hand, piece, pile, sign, zone_names
from cardpit_engine.scenes.readouts import DEAL, SCORE, TRUMPS, badge, figure, readout, when

ACE_HIGH = "23456789TJQKA"


def matching(table: Rules) -> Scene:
    has_powers = "penalty" in table.declared.facts
    demands = [readout("penalty", "Draw {}", tone="bad")] if has_powers else []
    direction = readout("direction", words={1: "Clockwise ↻", -1: "Anticlockwise ↺"})
    scored = bool(table.options.get("scored"))
    follow = sign(readout("suit", "Follow {}", "suit"), *demands)
    return Scene(
        middle=[[STOCK, pile("pile", "Pile", spread=3, show_count=False), follow]],
        seat=[[hand(8, "suit"), pile("drawn#", hide_empty=True)]],
        notes=[DEAL] * scored + [figure("turns", "Turns")] + [direction] * has_powers,
        figures=[SCORE] * scored,
    )


def cheat(table: Rules) -> Scene:
    return Scene(
        middle=[
            [
                pile("pile", "Pile", face_down=True),
                fan("played", room=4, label="Just played"),
                sign(readout("claim", "Claim {}", "rank")),
            ]
        ],
        seat=[[hand(min(52 // table.seats + 2, 15), "rank")]],
        away=["stock"],
        notes=[
            figure("turns", "Turns"),
            readout("phase", words={"challenge": "Open to challenge"}),
        ],
        badges=[badge("player", "Claiming", of="holder")],
        dealer_button=False,
    )


def durak(table: Rules) -> Scene:
    talon = piece("talon", "upcard", "stock", label="Stock", scale=0.8)
    bout = piece("pairs", "attacks", "defences")
    return Scene(
        middle=[[talon, pile("discards", "Beaten", face_down=True, scale=0.8), bout]],
        seat=[[hand(9, "suit")]],
        notes=[TRUMPS, figure("bouts", "Bouts"), readout("limit", "Up to {} attacks")],
        badges=[
            badge("attacker", "Attacks", tone="bad", of="holder"),
            badge("defender", "Defends", when("taking", False), tone="good", of="holder"),
            badge("defender", "Takes", when("taking"), of="holder"),
            badge("out", "Safe"),
        ],
        out=[when("out")],
        seating="across",
        dealer_button=False,
        narrow_middle_height=300,
    )


def president(table: Rules) -> Scene:
    ranks = ACE_HIGH[1:] + "2" if table.options["two_high"] else ACE_HIGH
    last = table.seats
    titles = {1: "President", 2: "Vice-President", last - 1: "Vice-Scum", last: "Scum"}
    to_beat = sign(
        readout("rank", "To beat {}", "rank"), readout("count", "{} cards", words={1: ""})
    )
    return Scene(
        middle=[[fan("pile", room=7), to_beat]],
        seat=[[hand(52 // table.seats + 1, "rank", ranks=ranks)]],
        away=["stock", "discards"],
        notes=[DEAL, readout("phase", words={"give": "Exchanging cards"})],
        figures=[SCORE, readout("standings", words=titles, of="place")],
        badges=[badge("passed", "Passed"), readout("finished", "Out, place {}", of="place")],
        dealer_button=False,
        narrow_middle_height=130,
    )


def sevens(table: Rules) -> Scene:
    ranks = ACE_HIGH if table.options["ace_high"] else ACE_LOW
    return Scene(
        middle=[[piece("ranks", *zone_names(table, "row"), ranks=ranks, slot="7")]],
        seat=[[hand(52 // table.seats, "suit", ranks=ranks)]],
        away=["stock"],
        notes=[DEAL],
        figures=[SCORE],
        seating="across",
        narrow_middle_height=280,
    )


SCENES = {
    **dict.fromkeys(("crazy_eights", "last_card", "mau_mau", "switch"), matching),
    **{scene.__name__: scene for scene in (cheat, durak, president, sevens)},
}
