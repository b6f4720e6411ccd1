"""Collects the melds that it is nearest to, goes down at once, and lays off all that it can."""

from collections import Counter
from functools import lru_cache

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, JOKER, RANK, RANK_OF_TEXT, Card
from cardpit_engine.games.rummy.basic.table_melds import (
    fitting_cards,
    named_card,
    parse_cards,
    run_mates,
    set_mates,
)
from cardpit_engine.games.rummy.contracts import RUNS, Contract, MeldRules
from cardpit_engine.games.rummy.meld_shapes import VALUE, Shape

Hand = tuple[Card, ...]


class ContractBot(Bot):
    meld_rules: MeldRules

    def act(self, turn: Turn) -> str:
        phase, hand = turn.facts["phase"], parse_cards(turn.hand)
        if phase == "draw":
            return "take" if "take" in turn.moves and self.wants_top(turn, hand) else "draw"
        if phase == "buy":
            return "buy" if self.wants_top(turn, hand) else "pass"
        if phase == "go_down":
            return max(turn.moves, key=lambda move: naturals_used(move, hand))
        if steps := [move for move in turn.moves if not move.startswith("discard")]:
            return min(steps, key=lambda step: "Jk" in step)
        return self.discard(turn, hand)

    def unneeded(self, turn: Turn, hand: Hand) -> Hand:
        facts = turn.facts
        contract = Contract(facts["contract_sets"], facts["contract_runs"], facts["set_size"])
        return unneeded_cards(hand, contract, self.meld_rules)

    def wants_top(self, turn: Turn, hand: Hand) -> bool:
        top = CARD[turn.zones["discards"][-1]]
        if top == JOKER:
            return True
        if turn.facts["down"][turn.seat]:
            return top in fitting_cards(turn)
        with_top = tuple(sorted((*hand, top)))
        return len(self.unneeded(turn, with_top)) <= len(self.unneeded(turn, hand))

    def discard(self, turn: Turn, hand: Hand) -> str:
        facts, fitting = turn.facts, fitting_cards(turn)
        collecting = not facts["down"][turn.seat]
        unneeded = self.unneeded(turn, hand) if collecting else hand

        def keep_value(move: str) -> tuple[bool, bool, int, int]:
            card = named_card(move)
            mates = 2 * set_mates(card, hand) * bool(facts["contract_sets"])
            mates += run_mates(card, hand) * bool(facts["contract_runs"])
            usefulness = 3 * (card in fitting) + mates * collecting
            return card == JOKER, card not in unneeded, usefulness, -VALUE[card]

        return min(turn.moves, key=keep_value)


@lru_cache(maxsize=1024)
def unneeded_cards(hand: Hand, contract: Contract, meld_rules: MeldRules) -> Hand:
    """The natural cards left over once each meld in turn has taken the most that it can."""
    left, chosen = [card for card in hand if card != JOKER], list[Shape]()
    for _ in range(contract.runs):
        held = set(left)
        nearest = sorted(RUNS, key=lambda run: -len(RUNS[run] & held))
        run = next(
            run
            for run in nearest
            if not any(meld_rules.why_not_together(run, old) for old in chosen)
        )
        chosen.append(run)
        for card in RUNS[run] & held:
            left.remove(card)
    for rank, _ in Counter([RANK[card] for card in left]).most_common(contract.sets):
        for card in [card for card in left if RANK[card] == rank][: contract.set_size]:
            left.remove(card)
    return tuple(left)


def naturals_used(step: str, hand: Hand) -> int:
    """How many natural cards a step in going down would use, which saves jokers for later."""
    verb, named = step.split()
    if verb == "run":
        return len(RUNS[Shape.run_from(CARD[named])].intersection(hand))
    if verb == "set":
        return [RANK[card] for card in hand].count(RANK_OF_TEXT[named])
    return CARD[named] != JOKER
