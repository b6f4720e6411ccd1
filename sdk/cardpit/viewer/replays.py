"""What the viewer is given, as JSON: a programme for a file, and a reel for each of its tables.

A reel is a table's events together with its stage: all that stays the same while they play.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from cardpit_engine import catalog
from cardpit_engine.errors import BadSetup
from cardpit_engine.formats.played import PlayedTable, reading_fields
from cardpit_engine.formats.text import one_line
from cardpit_engine.matches.records import RecordLine, empty_table
from cardpit_engine.options import Value, read_options
from cardpit_engine.scenes import scene

Json = dict[str, Any]


def stage(game: str, seats: int, options: Mapping[str, Any]) -> Json:
    """An empty table, and the words to tell of play at it. Raises BadSetup for an unknown game."""
    rules = catalog.rules_for(game)
    if seats not in rules.seat_counts:
        raise BadSetup(f"{game} is not for {seats!r} seats; it takes {catalog.seats_text(rules)}")
    values = read_options(game, rules.declared.options, dict(_still_valid(game, options)))
    return {
        "name": rules.name,
        "unit": rules.unit,
        "seats": seats,
        "scene": scene(game, seats, values),
        "verbs": {verb.name: [one.label for one in verb.arguments] for verb in rules.verbs},
        **_laid_out(empty_table(rules, seats, values)),
    }


def recorded_stage(header: RecordLine) -> Json:
    """The zones are the record's own, since its events may come from earlier rules."""
    with reading_fields():
        game, seats, options = str(header["game"]), int(header["seats"]), dict(header["options"])
        own = _laid_out(header)
    return stage(game, seats, options) | own


def recorded_reel(header: RecordLine, result: RecordLine, table: RecordLine) -> Json:
    """One table of a record, without its stage. Raises BadRecord."""
    with reading_fields():
        notes = [
            f"{fault['name']} faulted here: {fault['kind']}."
            for fault in faults(result)
            if fault["table"] == table["index"]
        ]
        if table["capped"]:
            notes.append("A cap ended the table.")
        if table["run"] != result.get("run", table["run"]):
            notes.append("This table did not count, as play started again after a fault.")
        return {
            "names": _seat_names(header, result, table),
            "events": list(table["events"]),
            "scores": table["scores"],
            "note": " ".join(notes),
        }


def played_reel(played: PlayedTable) -> Json:
    """A PHH hand or a PBN board, without its stage."""
    results = [
        f"{name.capitalize()}: {', '.join(map(str, value)) if isinstance(value, list) else value}."
        for name, value in played.results.items()
        if value is not None
    ]
    if played.scale != 1:
        results.append(f"{played.scale} chips are 1 in the file's money.")
    remarks = [f"{text[0].upper()}{text[1:]}." for text in (played.note, played.error) if text]
    return {
        "names": played.players,
        "events": played.events,
        "scores": None,
        "note": one_line(" ".join(results + remarks)),
    }


def programme(
    indexes: Iterable[int], noun: str = "table", result: RecordLine | None = None
) -> Json:
    """What there is to watch. `tables` has the first and last of each unbroken run of indexes."""
    runs: list[list[int]] = []
    for index in sorted(indexes):
        if runs and runs[-1][1] == index - 1:
            runs[-1][1] = index
        else:
            runs.append([index, index])
    return {"noun": noun, "tables": runs, "faults": faults(result or {})}


def faults(result: RecordLine) -> list[Json]:
    with reading_fields():
        return [
            {
                "name": one_line(entrant["name"]),
                "kind": one_line(fault["kind"].replace("_", " ")),
                "table": fault["table"],
            }
            for entrant in result.get("entrants", ())
            if (fault := entrant["fault"])
        ]


def _laid_out(table: RecordLine) -> Json:
    return {"zones": list(table["zones"]), "pack_size": len(table["pack"].split())}


def _seat_names(header: RecordLine, result: RecordLine, table: RecordLine) -> list[str]:
    """Once play has started again, a house bot sits in for whoever faulted earlier."""
    gone = {
        number
        for number, entrant in enumerate(result.get("entrants", ()))
        if table["run"] and (fault := entrant["fault"]) and _sat_out(fault, result, table)
    }
    return [
        "stand-in" if number in gone else one_line(header["entrants"][number])
        for number in table["entrants"]
    ]


def _sat_out(fault: RecordLine, result: RecordLine, table: RecordLine) -> bool:
    if fault["table"] is None:
        return bool(table["run"] == result["run"])
    return bool(fault["table"] < table["index"])


def _still_valid(game: str, options: Mapping[str, Any]) -> Iterable[tuple[str, Value]]:
    """An old record may name an option, or a value, that the game has since lost."""
    for name, option in catalog.rules_for(game).declared.options.items():
        try:
            yield name, option.read(options.get(name, option.default))
        except ValueError:
            continue
