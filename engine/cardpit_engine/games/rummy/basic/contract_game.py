"""Collects the melds that it is nearest to, goes down at once, and lays off all that it can."""

from collections import Counter
from functools import lru_cache

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, JOKER, RANK, RANK_OF_TEXT, Card
from cardpit_engine.games.rummy.basic.table_melds import (
    fitting_cards,
    named_card,
    read,
    run_mates,
    set_mates,
)
from cardpit_engine.games.rummy.contracts import RUNS, Contract, Terms
from cardpit_engine.games.rummy.meld_shapes import VALUE, Shape

Hand = tuple[Card, ...]


class ContractBot(Bot):
    terms: Terms

    def act(self, turn: Turn) -> str:
        phase, hand = turn.facts["phase"], read(turn.hand)
        if phase == "draw":
            return "take" if "take" in turn.moves and self.wants_top(turn, hand) else "draw"
        if phase == "buy":
            return "buy" if self.wants_top(turn, hand) else "pass"
        if phase == "go_down":
            return max(turn.moves, key=lambda move: naturals_for(move, hand))
        if steps := [move for move in turn.moves if not move.startswith("discard")]:
            return min(steps, key=lambda step: "Jk" in step)
        return self.discard(turn, hand)

    def spare(self, turn: Turn, hand: Hand) -> Hand:
        facts = turn.facts
        contract = Contract(facts["contract_sets"], facts["contract_runs"], facts["set_size"])
        return spare_cards(hand, contract, self.terms)

    def wants_top(self, turn: Turn, hand: Hand) -> bool:
        top = CARD[turn.zones["discards"][-1]]
        if top == JOKER:
            return True
        if turn.facts["down"][turn.seat]:
            return top in fitting_cards(turn)
        return len(self.spare(turn, tuple(sorted((*hand, top))))) <= len(self.spare(turn, hand))

    def discard(self, turn: Turn, hand: Hand) -> str:
        facts, fitting = turn.facts, fitting_cards(turn)
        collecting = not facts["down"][turn.seat]
        spare = self.spare(turn, hand) if collecting else hand

        def worth(move: str) -> tuple[bool, bool, int, int]:
            card = named_card(move)
            mates = 2 * set_mates(card, hand) * bool(facts["contract_sets"])
            mates += run_mates(card, hand) * bool(facts["contract_runs"])
            promise = 3 * (card in fitting) + mates * collecting
            return card == JOKER, card not in spare, promise, -VALUE[card]

        return min(turn.moves, key=worth)


@lru_cache(maxsize=1024)
def spare_cards(hand: Hand, contract: Contract, terms: Terms) -> Hand:
    """The natural cards left over once each meld in turn has taken the most that it can."""
    left, chosen = [card for card in hand if card != JOKER], list[Shape]()
    for _ in range(contract.runs):
        held = set(left)
        nearest = sorted(RUNS, key=lambda run: -len(RUNS[run] & held))
        run = next(run for run in nearest if not any(terms.clash(run, old) for old in chosen))
        chosen.append(run)
        for card in RUNS[run] & held:
            left.remove(card)
    for rank, _ in Counter([RANK[card] for card in left]).most_common(contract.sets):
        for card in [card for card in left if RANK[card] == rank][: contract.set_size]:
            left.remove(card)
    return tuple(left)


def naturals_for(step: str, hand: Hand) -> int:
    """How many natural cards a step in going down would use, which saves jokers for later."""
    verb, named = step.split()
    if verb == "run":
        return len(RUNS[Shape.run_from(CARD[named])].intersection(hand))
    if verb == "set":
        return [RANK[card] for card in hand].count(RANK_OF_TEXT[named])
    return CARD[named] != JOKER
