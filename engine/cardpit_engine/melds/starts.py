"""What is settled before the search begins: lay-offs, the pure run, and a pattern of lengths."""

from collections.abc import Iterator, Sequence

from cardpit_engine.cards import ACE, CARD, JOKER, RANK_ACE_LOW, RANK_TEXT, SUIT, SUITS, Card
from cardpit_engine.melds.search import Cards, StartState, without
from cardpit_engine.melds.style import MAX_RUN_LENGTH, MIN_MELD_LENGTH, Style

# Each suit from the low ace to the high one.
_SUIT_IN_ORDER = {
    suit: [CARD[RANK_TEXT[rank] + suit] for rank in (ACE, *RANK_TEXT)] for suit in SUITS
}


def start_states(hand: Sequence[Card], style: Style, laid_off: Cards = ()) -> Iterator[StartState]:
    """Yields a state for each choice of pure run and pattern; nothing if a pure run is lacking."""
    for run in pure_runs(hand, style) if style.pure_run else [()]:
        rest, wanted = without(hand, run), max(style.min_runs - bool(run), 0)
        if not style.patterns:
            yield StartState(rest, wanted, None, run, laid_off)
        for lengths in style.patterns:
            if not run:
                yield StartState(rest, wanted, lengths, run, laid_off)
            elif len(run) in lengths:
                yield StartState(rest, wanted, without(lengths, [len(run)]), run, laid_off)


def pure_runs(hand: Sequence[Card], style: Style) -> Iterator[Cards]:
    """The runs in which every card, even one of the wild rank, stands for itself."""
    held = set(hand) - {JOKER}
    for first in sorted(held):
        run: Cards = ()
        for card in _SUIT_IN_ORDER[SUIT[first]][RANK_ACE_LOW[first] - 1 : style.top][
            :MAX_RUN_LENGTH
        ]:
            if card not in held:
                break
            run += (card,)
            if len(run) >= MIN_MELD_LENGTH:
                yield run


def lay_offs(hand: Sequence[Card], style: Style, melds: Sequence[Cards]) -> list[Cards]:
    """Every choice of cards, none included, that can be added to melds on the table."""
    choices: list[Cards] = [()]
    for meld in melds:
        grown = [
            tuple(sorted(laid + added))
            for laid in choices
            for added in _additions(without(hand, laid), style, meld)
        ]
        choices = list(dict.fromkeys(grown))
    return choices


def _additions(hand: Cards, style: Style, meld: Cards) -> list[Cards]:
    """Every choice of cards that can be laid off on one meld.

    The meld grows card by card at either end, so that lay-offs chain along a run.
    """
    # The cards added, and how many of them went below, decide what else will fit.
    seen: dict[tuple[Cards, int], None] = {((), 0): None}
    growing: list[tuple[Cards, Cards, int]] = [(meld, (), 0)]
    while growing:
        cards, added, below = growing.pop()
        for card in dict.fromkeys(without(hand, added)):
            more = tuple(sorted((*added, card)))
            for longer, under in (((*cards, card), below), ((card, *cards), below + 1)):
                if (more, under) not in seen and style.is_meld(longer):
                    seen[more, under] = None
                    growing.append((longer, more, under))
    return [added for added, _ in seen]
