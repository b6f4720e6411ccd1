"""The matching games' bot. It plays twos, eights and black jacks at a seat that is nearly out."""

from cardpit_engine.games.shedding.basic.matching import MatchingBot


class Basic(MatchingBot):
    attack_cards = ("2", "8", "Jc", "Js")
