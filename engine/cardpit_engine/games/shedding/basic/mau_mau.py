"""The matching games' bot. It plays sevens and eights at a seat that is nearly out."""

from cardpit_engine.games.shedding.basic.matching import MatchingBot


class Basic(MatchingBot):
    attack_cards = ("7", "8")
