"""One deal on our table and on soliterm's. Each subclass holds the ways in which a game differs."""

from soliterm.engine import Card, new_solitaire

from cardpit_engine.cards import RANK_ACE_LOW, SUIT
from cardpit_engine.matches.recorded_game import RecordedGame

KINDS = {
    "column": "tableau",
    "position": "tableau",
    "cell": "freecell",
    "discards": "foundation",
}
STOCK_MOVES = ("draw", "recycle", "deal")
TURN_THE_STOCK = "stock"  # all three are one click in soliterm


def their_cards(zone):
    return [
        Card(RANK_ACE_LOW[card], SUIT[card].upper(), bool(zone.audience) and height >= zone.down)
        for height, card in enumerate(zone)
    ]


def shape(cards):
    return [card.face_up for card in cards]


class Lockstep:
    """Moves are compared in soliterm's terms: (source slot, target slot, count)."""

    def __init__(self, table, key, options):
        self.table, self.game = table, RecordedGame(table)
        self.theirs = new_solitaire(key, seed=1, options=options)
        self.slot = {}
        for zone in table.zones:
            name = zone.name.rstrip("0123456789")
            slots = self.theirs.ids_of(KINDS.get(name, name))
            if slots:  # soliterm keeps no stock where the whole pack is dealt
                self.slot[zone.name] = slots[int(zone.name.removeprefix(name) or 0)]
        assert len(self.slot) == len(self.theirs.slots)
        self.align_the_deal()
        for zone, slot in self.pairs():
            assert shape(slot.cards) == shape(their_cards(zone)), zone.name
            slot.cards = their_cards(zone)

    def pairs(self):
        zones = [zone for zone in self.table.zones if zone.name in self.slot]
        return [(zone, self.theirs.slots[self.slot[zone.name]]) for zone in zones]

    def align_the_deal(self):
        """Bring soliterm's opening position to the shape of ours, before the cards are copied."""

    def check(self):
        for zone, slot in self.pairs():
            assert self.same_cards(zone, slot), zone.name
        assert self.table.won == self.their_win()
        assert self.game.scores == [self.their_score()]
        if self.table.won or self.game.capped:
            return
        ours = [self.translated(move) for move in self.game.moves(0) if move != "resign"]
        assert sorted(ours, key=str) == sorted(self.their_moves(), key=str)
        assert self.game.over == (not ours)

    def play(self, move):
        translated = self.translated(move)
        self.game.play(0, move)
        if translated == TURN_THE_STOCK:
            assert self.turn_their_stock()
        else:
            assert self.theirs.attempt_move(*translated)

    def translated(self, move):
        if move in STOCK_MOVES:
            return TURN_THE_STOCK
        _, source, count, target = move.split()
        return self.slot[source], self.slot[target], int(count)

    def their_moves(self):
        moves = {self.as_we_list(*move) for move in self.theirs.legal_moves()} - {None}
        return moves | {TURN_THE_STOCK} if self.their_stock_turns() else moves

    def as_we_list(self, source, target, count):
        """We list equivalent targets once, and never move a whole pile to a gap of its kind."""
        theirs, kind = self.theirs, self.theirs.kind(target)
        whole = count == len(theirs.cards(source))
        if theirs.empty(target) and whole and theirs.kind(source) == kind:
            return None
        if theirs.empty(target) or kind == "foundation":
            target = next(s for s in theirs.ids_of(kind) if theirs.top(s) == theirs.top(target))
        return source, target, count

    def their_stock_turns(self):
        return self.theirs.can_deal()

    def turn_their_stock(self):
        return self.theirs.deal()

    def same_cards(self, zone, slot):
        return their_cards(zone) == slot.cards

    def their_win(self):
        return self.theirs.is_won()

    def their_score(self):
        return self.theirs.score

    def count(self, kind):
        return sum(len(slot.cards) for slot in self.theirs.slots_of(kind))


class FortyThieves(Lockstep):
    """soliterm moves a run at once where gaps would let it go singly, and scores with bonuses."""

    def as_we_list(self, source, target, count):
        return super().as_we_list(source, target, count) if count == 1 else None

    def their_score(self):
        return self.count("foundation")


class Spider(Lockstep):
    """soliterm spreads the tall columns out, scores runs in the columns too, and calls fewer than
    ten cards with a stock a dead end, where we deal."""

    def align_the_deal(self):
        columns = self.theirs.slots_of("tableau")
        tallest_first = sorted((slot.cards for slot in columns), key=len, reverse=True)
        for slot, cards in zip(columns, tallest_first, strict=True):
            slot.cards = cards

    def dead_end(self):
        return self.theirs.gamedef.is_dead_end(self.theirs)

    def their_stock_turns(self):
        return self.dead_end() or super().their_stock_turns()

    def turn_their_stock(self):
        if not self.dead_end():
            return super().turn_their_stock()
        (stock,) = self.theirs.slots_of("stock")
        for column in self.theirs.slots_of("tableau"):
            column.cards.append(stock.cards.pop().up())
        return True

    def their_score(self):
        return self.count("foundation")


class Golf(Lockstep):
    """soliterm leaves it to the player to turn the first card, and scores the cards played."""

    def align_the_deal(self):
        self.theirs.deal()

    def their_score(self):
        return self.count("stock") if self.their_win() else self.theirs.score - 35


class TriPeaks(Lockstep):
    """soliterm scores chains, and marks where one began by turning the earlier waste face down."""

    def same_cards(self, zone, slot):
        if zone.name == "waste":
            return their_cards(zone) == [card.up() for card in slot.cards]
        return super().same_cards(zone, slot)

    def their_score(self):
        return 28 - self.count("tableau")


class Pyramid(Lockstep):
    """soliterm pairs the top two cards of the waste, scores the waste's cards, and asks for the
    stock and the waste to be cleared too. It writes a pair as either card moving to the other."""

    def translated(self, move):
        if move in STOCK_MOVES:
            return TURN_THE_STOCK
        zones, (_, *faces) = self.game.view(0).zones, move.split()
        slots = sorted(self.slot[name] for name in zones if {*zones[name][-1:]} & {*faces})
        return *[*slots, self.slot["discards"]][:2], 1

    def as_we_list(self, source, target, count):
        if target != self.slot["discards"]:
            return *sorted([source, target]), count
        return (source, target, count) if self.theirs.top(source).rank == 13 else None

    def same_cards(self, zone, slot):
        if zone.name == "discards":  # the two cards of a pair may lie in either order
            return set(their_cards(zone)) == set(slot.cards)
        return super().same_cards(zone, slot)

    def their_win(self):
        return not self.count("tableau")

    def their_score(self):
        return 28 - self.count("tableau")
