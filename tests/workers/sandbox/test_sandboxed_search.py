from io import BytesIO

import pytest

from cardpit.runtimes.limits import Limits
from cardpit_engine.matches.records import read_record
from cardpit_workers.sandbox.bubblewrap import Sandbox
from tests.refereeing import faults, match

UPLOAD = """
from cardpit_engine.search import bot

class Mine(bot.SearchBot):
    pass
"""


@pytest.mark.parametrize("game", ["euchre", "texas_holdem"])
def test_a_bot_that_samples_plays_alike_in_the_sandbox_and_in_the_referee(tmp_path, game):
    def tables(bot):
        record, limits = BytesIO(), Limits(table_seconds=100)
        options = {"max_deals": 2} if game == "euchre" else {}
        given = {"launch": Sandbox(()), "limits": limits, "record": record}
        outcome = match(tmp_path, bot, "basic", game=game, options=options, **given)
        assert faults(outcome) == [None, None]
        record.seek(0)
        return [line["events"] for line in read_record(record) if line["kind"] == "table"]

    assert tables(UPLOAD) == tables("search") != tables("random")
