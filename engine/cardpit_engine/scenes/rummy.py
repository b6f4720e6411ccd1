"""Rummy games: a stock, a discard pile, and room for the melds."""

from dataclasses import replace

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.base import Scene
from cardpit_engine.scenes.pieces import (
    ACE_LOW,
    DISCARDS,
    STOCK,
    Piece,
    fan,
    hand,
    piece,
    pile,
    zone_names,
)
from cardpit_engine.scenes.readouts import DEAL, SCORE, Readout, badge, figure, readout, when

PHASE = readout(
    "phase",
    words={
        "offer": "First upcard on offer",
        "draw": "To draw",
        "buy": "Discard on offer",
        "go_down": "Going down",
        "discard": "To discard",
    },
)
SMALL_PILES = [STOCK | {"scale": 0.8}, DISCARDS | {"scale": 0.8}]
CANASTA_SIZE = 7


def _rummy(cards: int, *notes: Readout) -> Scene:
    """The scene that all rummies share: a stock, a discard pile and hands of `cards` cards."""
    return Scene(
        middle=[[STOCK, DISCARDS]],
        seat=[[hand(cards, "suit", ranks=ACE_LOW)]],
        notes=[DEAL, PHASE, *notes],
        figures=[SCORE],
        narrow_middle_height=130,
    )


def gin(table: Rules) -> Scene:
    doubled = [badge("doubled", "Doubled", tone="bad")] * ("doubled" in table.declared.facts)
    return _rummy(11, readout("knock_limit", "Knock with {}", words={0: "Gin only"}), *doubled)


def indian_rummy(table: Rules) -> Scene:
    return replace(
        _rummy(14, readout("wild_rank", "Wild rank {}", "rank")),
        middle=[[pile("cut", "Wild"), STOCK, DISCARDS]],
        badges=[readout("dropped", "Dropped for {}")],
        out=[when("dropped")],
    )


def _melds(table: Rules) -> Piece:
    return piece("melds", *zone_names(table, "meld"), tray=True, label="Melds", owners="owners")


def contract(table: Rules) -> Scene:
    sets = readout("contract_sets", "Contract: {} sets", words={1: "Contract: 1 set"})
    only_runs = when("contract_sets", 0)
    with_sets = when("contract_sets")
    runs = [
        readout("contract_runs", "and {} runs", None, with_sets, words={1: "and 1 run"}),
        readout("contract_runs", "Contract: {} runs", None, only_runs),
    ]
    return replace(
        _rummy(14, sets, *runs),
        middle=[[*SMALL_PILES, _melds(table)]],
        figures=[SCORE, figure("buys", "Buys")],
        badges=[badge("down", "Down", tone="good")],
        seating="across",
        narrow_middle_height=330,
    )


def rummy_500(table: Rules) -> Scene:
    spread = fan("discards", room=24, label="Discards", align="left", scale=0.72)
    return replace(
        _rummy(10),
        middle=[[STOCK | {"scale": 0.72}, spread], [_melds(table)]],
        figures=[SCORE, figure("melded", "Melded")],
        seating="across",
        narrow_middle_height=330,
    )


def canasta(table: Rules) -> Scene:
    def melds(team: int) -> Piece:
        zones = [zone for zone in zone_names(table, "meld") if zone.startswith(f"meld{team}")]
        style = {"tray": True, "upright": True, "complete": CANASTA_SIZE, "team": [team, team + 2]}
        opening = readout("minimums", "needs {} to open", index=team)
        return piece("melds", *zones, f"red_threes{team}", **style, readout=opening)

    return replace(
        _rummy(12, badge("frozen", "Pile frozen", tone="bad")),
        middle=[[melds(0), *SMALL_PILES, melds(1)]],
        seat=[[hand(12, "rank")]],
        seating="across",
        narrow_middle_height=440,
    )


SCENES = {
    "canasta": canasta,
    "continental_rummy": lambda table: _rummy(16),
    "contract_rummy": contract,
    "gin_rummy": gin,
    "indian_rummy": indian_rummy,
    "kalooki": contract,
    "oklahoma_gin": gin,
    "rummy_500": rummy_500,
}
