"""Contract Bridge: an auction, a dummy, and a rubber or a set of duplicate boards."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from cardpit_engine.cards import CARD, SUITS, Card
from cardpit_engine.facts import fact, seat_fact
from cardpit_engine.games.tricks.base import PLAY, TrickTaking
from cardpit_engine.games.tricks.bridge_auction import BIDS, first_of_strain, is_over
from cardpit_engine.games.tricks.bridge_scoring import (
    GAME,
    Contract,
    below_the_line,
    contract_entries,
    explain_deal,
    honours_bonus,
    result_text,
)
from cardpit_engine.games.tricks.honours import HonoursGame
from cardpit_engine.games.tricks.strains import bid_argument, level_of, strain_of, trumps_of
from cardpit_engine.games.tricks.trumps import TEAMS
from cardpit_engine.games.tricks.wording import Entry, Scored, counted
from cardpit_engine.lengths import Length
from cardpit_engine.moves import Move, Verb
from cardpit_engine.options import Value, option
from cardpit_engine.outcomes import who
from cardpit_engine.rules import Ladder
from cardpit_engine.values import each_seat

PASS = Verb("pass", doc="Make no bid now. You may still bid later.")
BID = Verb("bid", bid_argument(BIDS, "1c, 4s or 3nt"), doc="Bid higher: `1c` up to `7nt`.")
DOUBLE = Verb("double", doc="Double the opponents' bid.")
REDOUBLE = Verb("redouble", doc="Redouble the opponents' double.")
BIDS_ABOVE = {bid: BID.each(BIDS[height:]) for height, bid in enumerate((None, *BIDS))}
_PASS, _DOUBLE, _REDOUBLE = PASS(), DOUBLE(), REDOUBLE()

VULNERABLE_SEATS = {"none": (), "ns": (0, 2), "ew": (1, 3), "both": (0, 1, 2, 3)}
VULNERABILITY_CYCLE = tuple(VULNERABLE_SEATS)
HONOURS = {suit: {CARD[rank + suit] for rank in "AKQJT"} for suit in SUITS}
ACES = {CARD[f"A{suit}"] for suit in SUITS}


class Bridge(HonoursGame):
    id = "bridge"
    name = "Contract Bridge"
    summary = "Bid for a contract with your partner, then make it or defeat it."
    ladder = Ladder(seats=4, deals=24, options={"max_deals": 16})
    verbs = (PASS, BID, DOUBLE, REDOUBLE, PLAY)
    announcements = {**HonoursGame.announcements, "game": "`seat`'s side won a game of the rubber."}

    scoring = option("rubber", "One rubber, or boards scored alone.", ("rubber", "duplicate"))
    honours = option(True, "In a rubber, honours in one hand score.")
    max_deals = option(40, "A rubber ends after this many deals.", range(1, 1001))
    boards = option(16, "In duplicate, the number of deals.", range(1, 257))
    vulnerability = option(
        "cycle",
        "In duplicate, who is vulnerable: by the board's number, or the same on every board.",
        ("cycle", *VULNERABILITY_CYCLE),
    )

    calls: tuple[str, ...] = fact(
        (),
        "The auction from the dealer on: `pass`, `1s`, `double`, …",
        values=(*BIDS, "pass", "double", "redouble"),
    )
    contract: str | None = fact(None, "The highest bid so far, such as `4s` or `3nt`.", values=BIDS)
    doubled = fact(0, "1 if that bid is doubled, and 2 if it is redoubled.")
    declarer: int | None = fact(
        None, "The seat that plays that bid, if it stands.", values=each_seat
    )
    from_dummy = fact(False, "Whether declarer is being asked for a card of dummy's.")
    vulnerable = seat_fact(False, "Whether each seat's side is vulnerable.")
    games = seat_fact(0, "Games that each seat's side has won in the rubber.")
    part_scores = seat_fact(0, "Each side's contract points towards the current game.")

    def __init__(
        self, seats: int, options: Mapping[str, Value], seed: str, stacked: Sequence[Card] = ()
    ) -> None:
        super().__init__(seats, options, seed, stacked)
        # Not in `start`, which runs after a caller has had the chance to choose another dealer.
        if self.scoring == "duplicate":
            self.dealer = 0

    def start(self) -> None:
        self.deal_hands(13)
        self.calls, self.contract, self.doubled = (), None, 0
        self.declarer, self.trumps, self.from_dummy = None, None, False
        if self.scoring == "duplicate":
            self.vulnerable = [seat in self.vulnerable_on_this_board() for seat in range(4)]
        self.open_bidding(self.dealer)

    def vulnerable_on_this_board(self) -> Collection[int]:
        group, place = divmod(self.deal_count - 1, 4)
        cycling = self.vulnerability == "cycle"
        return VULNERABLE_SEATS[
            VULNERABILITY_CYCLE[(group + place) % 4] if cycling else self.vulnerability
        ]

    # The auction

    def moves_before_play(self, seat: int) -> list[str]:
        higher = BIDS_ABOVE[self.contract]
        if self.declarer is not None:
            ours = self.declarer % 2 == seat % 2
            if self.doubled == 0 and not ours:
                return [_PASS, _DOUBLE, *higher]
            if self.doubled == 1 and ours:
                return [_PASS, _REDOUBLE, *higher]
        return [_PASS, *higher]

    def on_pass(self, seat: int) -> None:
        self.make_call(seat, "pass")

    def on_bid(self, seat: int, bid: str) -> None:
        self.contract, self.doubled = bid, 0
        self.declarer = (self.dealer + first_of_strain((*self.calls, bid))) % 4
        self.make_call(seat, bid)

    def on_double(self, seat: int) -> None:
        self.doubled = 1
        self.make_call(seat, "double")

    def on_redouble(self, seat: int) -> None:
        self.doubled = 2
        self.make_call(seat, "redouble")

    def make_call(self, seat: int, call: str) -> None:
        self.calls += (call,)
        if not is_over(self.calls):
            self.ask((seat + 1) % 4)
        elif self.contract and self.declarer is not None:
            self.trumps = trumps_of(strain_of(self.contract))
            self.open_play(self.left_of(self.declarer))
        else:
            self.throw_in("Passed out")

    def why_not_before_play(self, seat: int, move: Move) -> str | None:
        if move.verb is BID:
            return f"a bid must be higher than {self.contract}"
        if move.verb is DOUBLE:
            return "only an opponent's bid can be doubled, and only once"
        return "only an opponent's double can be redoubled, and only once"

    # The play

    def ask_for_card(self, player: int) -> None:
        assert self.declarer is not None
        self.from_dummy = player == (self.declarer + 2) % 4
        if self.from_dummy and not any(self.tricks):  # after the opening lead
            self.expose(self.hand[player])
        self.asked, self.tick = (self.declarer if self.from_dummy else player,), False

    def moves(self, seat: int) -> list[str]:
        return TrickTaking.moves(self, (seat + 2) % 4 if self.from_dummy else seat)

    def on_play(self, seat: int, card: Card) -> None:
        TrickTaking.on_play(self, (seat + 2) % 4 if self.from_dummy else seat, card)

    def honour_cards(self) -> Collection[Card]:
        return HONOURS[self.trumps] if self.trumps else ACES

    # The score

    def score_deal(self) -> None:
        assert self.contract is not None
        assert self.declarer is not None
        declarer, bid = self.declarer, self.contract
        contract = Contract(level_of(bid), strain_of(bid), declarer, self.doubled)
        tricks, vulnerable = self.tricks_won(declarer), self.vulnerable[declarer]
        duplicate = self.scoring == "duplicate"
        entries = contract_entries(contract, tricks, vulnerable, duplicate=duplicate)
        text = result_text(contract, tricks)
        scored = [self.award(contract.scorer(tricks), *entries)]
        if self.scoring == "rubber":
            scored += self.award_honours(contract.strain)
            for seat in self.team_of(declarer):
                self.part_scores[seat] += below_the_line(contract, tricks)
            if self.part_scores[declarer] >= GAME:
                scored += self.win_game(declarer)
                text += ". Game and rubber" if self.is_decided() else ". Game"
        self.report_score(text, *scored)

    def award_honours(self, strain: str) -> list[Scored]:
        for seat, held in enumerate(self.honours_played if self.honours else ()):
            if bonus := honours_bonus(strain, held):
                what = counted(held, "honour" if self.trumps else "ace").capitalize()
                return [self.award(seat, Entry(f"{what} in {who(seat)}'s hand", bonus))]
        return []

    def win_game(self, declarer: int) -> list[Scored]:
        self.announce("game", declarer)
        self.part_scores = [0] * 4
        for seat in self.team_of(declarer):
            self.games[seat] += 1
            self.vulnerable[seat] = True
        if self.games[declarer] < 2:
            return []
        if self.games[self.left_of(declarer)]:
            return [self.award(declarer, Entry("Rubber, by two games to one", 500))]
        return [self.award(declarer, Entry("Rubber, by two games to none", 700))]

    def is_decided(self) -> bool:
        return self.deal_count == self.boards if self.scoring == "duplicate" else 2 in self.games

    def at_max_deals(self) -> bool:
        return self.scoring == "rubber" and super().at_max_deals()

    def report_score(self, text: str, *scored: Scored) -> None:
        if self.at_max_deals() and not self.is_decided():
            text += ". The rubber was left unfinished"
            scored += (*self.award_unfinished_rubber(),)
        self.report_lazily(partial(explain_deal, text, scored, rubber=self.scoring == "rubber"))

    def abandon(self) -> None:
        self.award_unfinished_rubber()
        super().abandon()

    def award_unfinished_rubber(self) -> list[Scored]:
        """An unfinished rubber pays for the only game and the only part-score."""
        bonuses = ("game", 300, self.games), ("part-score", 100, self.part_scores)
        return [
            self.award(us, Entry(f"The only {what} of an unfinished rubber", bonus))
            for us in TEAMS
            for what, bonus, earned in bonuses
            if earned[us] and not earned[1 - us]
        ]

    def length(self) -> Length:
        deal = Length(58, 70)
        if self.scoring == "duplicate":
            return deal.repeated(self.boards)
        return deal.repeated(6, self.max_deals)
