"""The contract games' bot, with Kalooki's meld rules."""

from cardpit_engine.games.rummy.basic.contract_game import ContractBot
from cardpit_engine.games.rummy.kalooki import Kalooki


class Basic(ContractBot):
    meld_rules = Kalooki.meld_rules
