import json
import logging

from cardpit_arena.common import logs


def test_a_log_line_names_its_match_and_cannot_forge_another():
    record = logging.makeLogRecord({"msg": "a bot said\nERROR forged", "levelname": "INFO"})
    with logs.log_context(match=7), logs.log_context(attempt=2):
        as_json, as_text = logs.JsonFormatter().format(record), logs.TextFormatter().format(record)
    assert "\n" not in as_json
    assert json.loads(as_json).items() >= {"match": 7, "attempt": 2, "level": "info"}.items()
    assert as_text.endswith("match=7 attempt=2: a bot said\n    ERROR forged")
    assert "match" not in json.loads(logs.JsonFormatter().format(record))
