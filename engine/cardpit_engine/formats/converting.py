"""Writes one of our records in the format of its game's own field."""

from collections.abc import Iterator
from typing import BinaryIO

from cardpit_engine.errors import BadSetup
from cardpit_engine.formats.files import FileFormat, format_of
from cardpit_engine.formats.pbn import writing as pbn
from cardpit_engine.formats.phh import writing as phh
from cardpit_engine.formats.phh.history import HOUSE_RULES
from cardpit_engine.formats.played import deals, reading_fields
from cardpit_engine.formats.text import quoted
from cardpit_engine.matches.records import RecordLine, read_record


class Conversion:
    """Raises BadSetup if the format cannot hold the match, and BadRecord if that is damaged."""

    def __init__(self, file: BinaryIO, to: FileFormat) -> None:
        if (kind := format_of(file, "")) is not FileFormat.RECORD:
            raise BadSetup(f"this is a {kind.name} file; only Cardpit's own records are converted")
        self.to, self.lines = to, read_record(file)
        self.match = next(self.lines)
        self.written = 0
        self.under_house_rules = 0  # hands that PokerKit may rule on differently
        if reason := self._obstacle():
            raise BadSetup(reason)

    def text(self) -> Iterator[str]:
        """A piece for each finished deal."""
        if self.to is FileFormat.PBN:
            yield pbn.PREAMBLE
        with reading_fields():
            for table in (line for line in self.lines if line["kind"] == "table"):
                names = [self.match["entrants"][entrant] for entrant in table["entrants"]]
                for piece in (self._hands if self.to is FileFormat.PHH else self._boards)(
                    table, names
                ):
                    self.written += 1
                    yield piece

    def _obstacle(self) -> str | None:
        with reading_fields():
            game = self.match["game"]
            if self.to is FileFormat.PHH:
                return phh.obstacle(game, self.match["options"])
            return None if game == "bridge" else f"PBN holds only bridge, not {quoted(game)}"

    def _hands(self, table: RecordLine, names: list[str]) -> Iterator[str]:
        for number, fields in enumerate(phh.hands(self.match, table, names), self.written + 1):
            self.under_house_rules += HOUSE_RULES in fields
            yield phh.as_toml(number, fields)

    def _boards(self, table: RecordLine, names: list[str]) -> Iterator[str]:
        return pbn.boards(self.match["options"], int(table["index"]), names, deals(table["events"]))
