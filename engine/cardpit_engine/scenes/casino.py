"""Casino games: the dealer at the top, and the players along the curve behind their bets."""

from dataclasses import replace

from cardpit_engine.games.casino import video_poker as video_poker_rules
from cardpit_engine.hands.high import Category
from cardpit_engine.rules import Rules
from cardpit_engine.scenes.base import Scene
from cardpit_engine.scenes.pieces import Piece, felt_text, hand, piece, pile, row, zone_names
from cardpit_engine.scenes.readouts import badge, figure, readout, when

PIP_VALUES = {"A": 1} | {str(rank): rank for rank in range(2, 10)}
# Options for a piece that shows its cards' total. An ace counts 10 more, up to a `soft` total.
BLACKJACK_TOTALS = {"points": PIP_VALUES | dict.fromkeys("TJQK", 10), "soft": 21}
BACCARAT_TOTALS = {"points": PIP_VALUES, "modulo": 10}
SHOE = pile("stock", "Shoe", scale=0.66)
USED = pile("discards", "Used", scale=0.66, face_down=True)


def _casino(table: Rules, house: list[Piece], felt: Piece, *seat: Piece) -> Scene:
    """The scene that table games share: the house's cards, the printed felt and a seat's cards."""
    facts, zones = table.declared.facts, table.declared.zones
    has_shoe = "discards" in zones
    return Scene(
        middle=[[USED, *house, SHOE] if has_shoe else house, [felt]],
        seat=[seat],
        away=["burnt"] * ("burnt" in zones) + ["stock"] * (not has_shoe),
        notes=[
            figure("round_count", "Round"),
            readout("phase", words={"bet": "Place your bets", "insurance": "Insurance?"}),
        ],
        figures=[figure("stacks", "Chips"), figure("totals", "Net", form="signed")],
        badges=[readout("side_bets", "Side bet {}")] * ("side_bets" in facts)
        + [badge("folded", "Folded")] * ("folded" in facts),
        stakes=[readout("paid", "{}")],
        out=[when("folded")] * ("folded" in facts),
        seating="abreast",
        cloth="casino",
        dealer_button=False,
        narrow_middle_height=180,
    )


def _dealer(cards: int, *zones: str, **more: object) -> Piece:
    return row("house", *zones, room=cards, label="Dealer", **more)


def baccarat(table: Rules) -> Scene:
    hands = [
        row(side, room=3, label=side.title(), step=0.62, slots=True, **BACCARAT_TOTALS)
        for side in ("player", "banker")
    ]
    pays = {"player": "1 to 1", "tie": f"{table.options['tie_pays']} to 1", "banker": "19 to 20"}
    felt = piece("areas", pays=pays, readout=readout("winner"))
    scene = _casino(table, hands, felt)
    return replace(
        scene,
        notes=[figure("round_count", "Round"), readout("winner", "Last result: {}", "word")],
        badges=[readout("backed", "On {}", "word")],
        seat_height=0.5,
    )


def blackjack(table: Rules) -> Scene:
    seventeen = "hits soft 17" if table.options["hit_soft_17"] else "stands on all 17s"
    splits = sum(zone.startswith("finished0_") for zone in zone_names(table, "finished"))
    hands = [*(f"finished#_{at}" for at in range(splits)), "hand#", "waiting#"]
    scene = _casino(
        table,
        [_dealer(5, "hole", step=0.62, **BLACKJACK_TOTALS)],
        felt_text("Blackjack pays 3 to 2", f"Dealer {seventeen}"),
        piece("melds", *hands, doubled="doubled", **BLACKJACK_TOTALS),
    )
    badges = [badge("insured", "Insured"), badge("surrendered", "Surrendered")]
    return replace(scene, badges=badges)


def caribbean_stud(table: Rules) -> Scene:
    felt = felt_text("Caribbean Stud", "Dealer qualifies with ace-king or better")
    scene = _casino(table, [_dealer(5, "hole", slots=True)], felt, hand(5, step=1.08))
    jackpot = [readout("meter", "Jackpot {}", tone="good")] * bool(table.options["jackpot"])
    return replace(scene, notes=[*scene.notes, *jackpot])


def casino_war(table: Rules) -> Scene:
    felt = felt_text("Casino War", "The higher card wins · On a tie, surrender or go to war")
    scene = _casino(table, [_dealer(2)], felt, row("hand#", room=2))
    return replace(scene, badges=[*scene.badges, badge("at_war", "At war", tone="bad")])


def let_it_ride(table: Rules) -> Scene:
    board = row("board", room=2, label="Shared cards", slots=True)
    felt = felt_text("Let It Ride", "Pays on a pair of tens or better")
    scene = _casino(table, [board], felt, hand(3, step=1.08))
    return replace(scene, badges=[readout("riding", "{} of 3 riding", None, when("bets"))])


def pai_gow_poker(table: Rules) -> Scene:
    house = [_dealer(7, "hole", step=0.6), row("house_low", room=2, label="Low", hide_empty=True)]
    felt = felt_text("Pai Gow Poker", "Win both hands to be paid 19 to 20 · Dealer wins ties")
    low = row("low#", room=2, scale=0.8, hide_empty=True)
    return replace(_casino(table, house, felt), seat=[[low], [hand(7, step=0.6)]], seat_height=1.15)


def three_card_poker(table: Rules) -> Scene:
    felt = felt_text("Three Card Poker", "Dealer qualifies with queen high or better")
    return _casino(table, [_dealer(3, "hole", slots=True)], felt, hand(3, step=1.08))


def video_poker(table: Rules) -> Scene:
    def line(category: Category, pays: int) -> list[object]:
        name = "Jacks or better" if category is Category.PAIR else category.name.replace("_", " ")
        prizes = [pays * credits for credits in video_poker_rules.CREDITS]
        if category is Category.ROYAL_FLUSH:
            prizes[-1] = video_poker_rules.FIVE_CREDIT_ROYAL * video_poker_rules.CREDITS[-1]
        return [name.capitalize(), *prizes]

    pays = [
        line(*entry)
        for entry in video_poker_rules.PAYTABLES[str(table.options["paytable"])].items()
    ]
    paytable = piece("paytable", pays=pays, readout=readout("bets", index=0))
    return Scene(
        middle=[[paytable], [row("hand0", room=5, slots=True)]],
        away=["stock", "discards"],
        notes=[figure("round_count", "Round"), readout("bets", "Bet {}", index=0)],
        figures=[figure("stacks", "Credits"), figure("totals", "Net", form="signed")],
        seating="solo",
        cloth="screen",
        narrow_middle_height=330,
    )


SCENES = {
    scene.__name__: scene
    for scene in (
        baccarat,
        blackjack,
        caribbean_stud,
        casino_war,
        let_it_ride,
        pai_gow_poker,
        three_card_poker,
        video_poker,
    )
}
