"""Poker: an oval table, with the pot in the middle and each seat's bet in front of it."""

from dataclasses import replace

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.base import Scene
from cardpit_engine.scenes.pieces import Piece, fan, hand, piece, row
from cardpit_engine.scenes.readouts import DEAL, Readout, badge, figure, readout, when

POT = piece("pot", readout=readout("pot", "Pot {}"))
ORDINALS = ("third", "fourth", "fifth", "sixth", "seventh")
STREETS = {name: f"{name.title()} street" for name in ORDINALS}
LIVE = when("live")


def _betting(middle: list[list[Piece]], seat: list[Piece], *badges: Readout) -> Scene:
    return Scene(
        middle=middle,
        seat=[seat],
        away=["stock", "discards"],
        notes=[
            figure("deal_count", "Hand"),
            readout("phase", "{}", "word", words=STREETS),
            readout("current_bet", "Bet {}"),
        ],
        figures=[figure("stacks", "Chips"), figure("totals", "Net", form="signed")],
        badges=[
            readout("stacks", None, None, LIVE, words={0: "All in"}, tone="bad"),
            readout("live", None, None, when("places", None), words={False: "Folded"}),
            readout("places", "Place {}"),
            *badges,
        ],
        stakes=[readout("bets", "{}")],
        out=[when("live", False)],
        cloth="oval",
    )


def _flop(hole_cards: int) -> Scene:
    board = row("board", room=5, slots=True)
    return _betting([[board], [POT]], [hand(hole_cards, step=0.9 if hole_cards == 2 else 0.6)])


def _draw(cards: int) -> Scene:
    drew = readout("drawn", "Drew {}", None, LIVE, words={0: "Stood pat"})
    return replace(_betting([[POT]], [hand(cards, step=0.6)], drew), narrow_middle_height=70)


def stud(table: Rules) -> Scene:
    cards = [hand(3, align="right"), fan("upcards#", room=4, step=0.6, align="left")]
    scene = _betting([[row("board", room=1, hide_empty=True), POT]], cards)
    return replace(scene, dealer_button=False, narrow_middle_height=84)


def open_face_chinese(table: Rules) -> Scene:
    rows = {"front#": 3, "middle#": 5, "back#": 5}
    return Scene(
        seat=[*([row(zone, room=room, slots=True)] for zone, room in rows.items()), [hand(5)]],
        away=["stock"],
        notes=[DEAL],
        figures=[figure("totals", "Score", form="signed")],
        badges=[badge("in_fantasyland", "Fantasyland", tone="good")],
        seating="abreast",
        seat_height=4,
    )


SCENES = {
    "badugi": lambda table: _draw(4),
    "five_card_draw": lambda table: _draw(5),
    "omaha": lambda table: _flop(4),
    "open_face_chinese": open_face_chinese,
    "pineapple": lambda table: _flop(3),
    "razz": stud,
    "seven_card_stud": stud,
    "texas_holdem": lambda table: _flop(2),
}
