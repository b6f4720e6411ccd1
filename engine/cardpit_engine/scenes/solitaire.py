"""Solitaires: the whole table is the layout."""

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.export import Rows, Scene
from cardpit_engine.scenes.pieces import column, gap, group, piece, pile
from cardpit_engine.scenes.readouts import Hint, badge, figure

STOCK, WASTE = pile("stock"), pile("waste")
CHAIN = [STOCK, pile("waste", spread=5, counted=False)]
Spot = tuple[float, float]  # in card widths and card heights


def _solitaire(table: Rules, middle: Rows, *, tall: int = 470, dealt_out: bool = False) -> Scene:
    passes = [figure("pass_count", "Pass")] * ("pass_count" in table.declared.facts)
    holes = table.options.get("holes", 1) != 1
    return Scene(
        middle=middle,
        away=["stock"] * dealt_out,
        notes=[*passes, *[figure("deal_count", "Hole")] * holes, badge("won", "Won", tone="good")],
        figures=[figure("turns", "Moves"), *[figure("totals", "Strokes")] * holes],
        seating="solo",
        narrow_middle=tall,
    )


def _columns(table: Rules, room: int = 10) -> list[Hint]:
    # Numbered, since moves name them so.
    zones = group(table, "column")
    return [column(zone, room) | {"heading": str(at)} for at, zone in enumerate(zones)]


def _foundations(table: Rules, first: str = "A", heading: str | None = None) -> list[Hint]:
    zones = group(table, "foundation")
    return [pile(zone, slot=first, counted=False, heading=heading) for zone in zones]


def klondike(table: Rules) -> Scene:
    turned = [WASTE, gap()]
    if table.options["draw"] == 3:
        turned = [pile("waste", spread=3), gap(0.4)]
    top = [pile("stock", slot="↻"), *turned, *_foundations(table)]
    return _solitaire(table, [top, _columns(table)])


def freecell(table: Rules) -> Scene:
    cells = [pile(zone, heading="Cell") for zone in group(table, "cell")]
    top = [*cells, *[gap()] * (4 - len(cells)), *_foundations(table, heading="Home")]
    return _solitaire(table, [top, _columns(table, 12)], dealt_out=True)


def spider(table: Rules) -> Scene:
    return _solitaire(table, [[STOCK, gap(), *_foundations(table, "")], _columns(table, 15)])


def forty_thieves(table: Rules) -> Scene:
    top = [STOCK, pile("waste", heading="Waste"), *_foundations(table, heading="Home")]
    return _solitaire(table, [top, _columns(table, 11)], tall=380)


def yukon(table: Rules) -> Scene:
    top = [gap(), gap(), gap(), *_foundations(table)]
    return _solitaire(table, [top, _columns(table, 13)], tall=540, dealt_out=True)


def golf(table: Rules) -> Scene:
    return _solitaire(table, [_columns(table, 5), CHAIN], tall=290)


def _board(table: Rules, spots: list[Spot], piles: dict[str, Spot]) -> Hint:
    zones = [*group(table, "position"), *piles]
    slots = {zone: zone.title() for zone in piles}
    return piece("board", *zones, spots=[*spots, *piles.values()], slots=slots)


def pyramid(table: Rules) -> Scene:
    spots = [(3 - row / 2 + at, row * 0.52) for row in range(7) for at in range(row + 1)]
    corners: dict[str, Spot] = {"stock": (0, 0), "waste": (1, 0), "discards": (6, 0)}
    return _solitaire(table, [[_board(table, spots, corners)]], tall=330)


def tripeaks(table: Rules) -> Scene:
    rows: list[list[float]] = [
        [1.5, 4.5, 7.5],
        [1, 2, 4, 5, 7, 8],
        [at + 0.5 for at in range(9)],
        list(range(10)),
    ]
    spots = [(x, row * 0.52) for row, line in enumerate(rows) for x in line]
    return _solitaire(table, [[_board(table, spots, {})], CHAIN], tall=250)


SCENES = {
    scene.__name__: scene
    for scene in (forty_thieves, freecell, golf, klondike, pyramid, spider, tripeaks, yukon)
}
