"""The contract games' bot, with Contract Rummy's meld rules."""

from cardpit_engine.games.rummy.basic.contract_game import ContractBot
from cardpit_engine.games.rummy.contract_rummy import ContractRummy


class Basic(ContractBot):
    meld_rules = ContractRummy.meld_rules
