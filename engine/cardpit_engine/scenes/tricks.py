"""Trick-taking games: hands round the table, and each card of a trick before its player."""

from collections.abc import Sequence
from dataclasses import replace

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.export import Scene
from cardpit_engine.scenes.pieces import gap, hand, piece, pile, sign
from cardpit_engine.scenes.readouts import DEAL, SCORE, TRUMPS, Hint, badge, figure, say, when

BIDDING, PLAYING = when("phase", "bid"), when("phase", "play")
BID = say("bids", "Bid {}", zero=True)
SITTING_OUT = when("sitting_out", of="holder")
TURNED_UP = pile("upcard", "Turned up", quiet=True)


def _tricks(
    table: Rules,
    held: Hint,
    *beside: Hint,
    notes: Sequence[Hint] = (),
    figures: Sequence[Hint] = (),
    badges: Sequence[Hint] = (),
) -> Scene:
    facts, zones = table.declared.facts, table.declared.zones
    absent = "sitting_out" if "sitting_out" in facts else None
    begun = [when("leader", *range(table.seats))]
    trick = piece("trick", "trick", leader="leader", taken="taken", absent=absent, when=begun)
    return Scene(
        middle=[[*beside, trick]],
        seat=[[held]],
        away=[name for name in ("stock", "taken", "discards") if name in zones],
        notes=[DEAL, *([TRUMPS] if "trumps" in facts else []), *notes],
        figures=[figure("tricks", "Tricks"), *figures, SCORE],
        badges=[*badges, *([badge(absent, "Sitting out", of="holder")] if absent else [])],
        out=[SITTING_OUT] if absent else [],
        narrow_middle=190 if table.seats <= 4 else 220,
    )


def _target(table: Rules) -> Hint:
    return badge("deal_count", f"Game is {table.options['target']:,}")


def hearts(table: Rules) -> Scene:
    ways = {1: "Pass left", 2: "Pass across", 3: "Pass right", 0: "No pass"}
    return _tricks(
        table,
        hand(13, "suit"),
        sign(say("pass_to", words=ways)) | {"when": [when("leader", None)]},
        notes=[say("pass_to", words=ways), badge("broken", "Hearts broken", tone="bad")],
        figures=[figure("points", "Points")],
    )


def spades(table: Rules) -> Scene:
    return _tricks(
        table,
        hand(13, "suit"),
        notes=[badge("broken", "Spades broken"), _target(table)],
        figures=[figure("bags", "Bags")],
        badges=[say("bids", "Bid {}", words={0: "Nil"})],
    )


def whist(table: Rules) -> Scene:
    return _tricks(table, hand(13, "suit"), notes=[say("turned", "Turned {}", "card")])


def oh_hell(table: Rules) -> Scene:
    trumps = pile("upcard", "Trumps", scale=0.6)
    notes = [figure("hand_size", "Cards")]
    scene = _tricks(table, hand(10, "suit"), trumps, notes=notes, badges=[BID])
    return replace(scene, middle=[[*scene.middle[0], gap(0.6) | {"when": [PLAYING]}]])


def euchre(table: Rules) -> Scene:
    turned_down = say("turned", "Turned down {}", "card", BIDDING, when("circuit", 2))
    return _tricks(
        table,
        hand(6, "suit", bowers=True),
        TURNED_UP,
        notes=[turned_down, _target(table)],
        badges=[badge("maker", "Maker", tone="good", of="holder")],
    )


def belote(table: Rules) -> Scene:
    return _tricks(
        table,
        hand(8, "suit", ranks="789JQKTA"),
        TURNED_UP,
        notes=[
            say("circuit", None, None, BIDDING, words={2: "Second round"}),
            say("held_over", "Held over {}"),
            _target(table),
        ],
        figures=[figure("points", "Points")],
        badges=[
            badge("maker", "Taker", tone="good", of="holder"),
            say("meld_points", "Melds {}"),
            badge("belote_by", "Belote", of="holder"),
        ],
    )


def five_hundred(table: Rules) -> Scene:
    return _tricks(
        table,
        hand(10, "suit", bowers=True),
        piece("fan", "kitty", room=3, label="Kitty", quiet=True),
        notes=[say("contract", "Contract {}", "bid"), say("joker_suit", "Joker is {}", "suit")],
        badges=[
            say("bids", "Bid {}", "bid", BIDDING),
            badge("passed", "Passed", BIDDING),
            badge("contractor", "Contractor", PLAYING, tone="good", of="holder"),
        ],
    )


def bridge(table: Rules) -> Scene:
    dummy = [PLAYING, when("declarer", of="partner")]
    sides = {"N–S": 0, "E–W": 1}  # noqa: RUF001
    scene = _tricks(
        table,
        hand(13, "suit", dummy=dummy),
        piece("auction", calls="calls", opener="dealer", when=[BIDDING]),
        badges=[
            badge("vulnerable", "Vul", tone="bad"),
            badge("declarer", "Declarer", PLAYING, tone="good", of="holder"),
            badge("declarer", "Dummy", PLAYING, of="partner"),
        ],
    )
    notes = [
        DEAL,
        say("contract", "Contract {}", "bid", PLAYING),
        say("doubled", None, None, PLAYING, words={1: "Doubled", 2: "Redoubled"}, tone="bad"),
        *(say("games", f"{side} games {{}}", index=seat) for side, seat in sides.items()),
        *(say("part_scores", f"{side} part {{}}", index=seat) for side, seat in sides.items()),
    ]
    compass = ("North", "East", "South", "West")
    return replace(scene, notes=notes, titles=compass, home=2, beside=True, depth=1.4)


SCENES = {
    scene.__name__: scene
    for scene in (belote, bridge, euchre, five_hundred, hearts, oh_hell, spades, whist)
}
