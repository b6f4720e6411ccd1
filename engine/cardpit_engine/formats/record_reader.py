"""Opens one table of a record by the offsets in its footer, leaving the other tables unread."""

from collections.abc import Callable, Iterator

import zstandard

from cardpit_engine.errors import BadRecord
from cardpit_engine.formats.played import reading_fields
from cardpit_engine.matches.records import LONGEST_LINE, RecordLine, checked_header, parsed

# Gives `length` bytes of the record from `start`, as a file or an object store can.
Fetch = Callable[[int, int], bytes]

FIRST_READ = 4096


class RecordReader:
    """A compressed record's `header` and `result`, and its tables on demand. Raises BadRecord."""

    def __init__(self, fetch: Fetch, size: int) -> None:
        self._fetch, self._size = fetch, size
        self.header = checked_header(self._first_line())
        self.result = self._last_line()
        with reading_fields():
            self._frames = {index: (start, size) for index, start, size in self.result["frames"]}

    @property
    def indexes(self) -> list[int]:
        return sorted(self._frames)

    def table(self, index: int) -> RecordLine | None:
        """None if the record has no such table."""
        if index not in self._frames:
            return None
        line = _line(self._fetch(*self._frames[index]))
        if line.get("kind") != "table" or line.get("index") != index:
            raise BadRecord(f"table {index} of the record is damaged")
        return line

    def _first_line(self) -> RecordLine:
        for length in self._lengths():
            head = self._fetch(0, length)
            if (line := _line(head)) or not head.startswith(zstandard.FRAME_HEADER):
                return line
        return {}

    def _last_line(self) -> RecordLine:
        """Nothing says where the last frame starts, so look backwards for its magic number.

        Those four bytes may also occur by chance, but then no sound frame follows them.
        """
        for length in self._lengths():
            tail, end = self._fetch(self._size - length, length), length
            while (end := tail.rfind(zstandard.FRAME_HEADER, 0, end)) >= 0:
                if (line := _line(tail[end:])).get("kind") == "result":
                    return line
                if line:
                    raise BadRecord("the record is cut short: it has no result")
        raise BadRecord("the record is cut short: it has no result")

    def _lengths(self) -> Iterator[int]:
        length = FIRST_READ
        while length < self._size:
            yield length
            length *= 4
        if self._size:
            yield self._size


def _line(data: bytes) -> RecordLine:
    """The line in the frame that `data` starts with; empty unless that is whole and sound."""
    try:
        if zstandard.frame_content_size(data) > LONGEST_LINE:
            return {}
        return parsed(zstandard.ZstdDecompressor().decompress(data))
    except (ValueError, zstandard.ZstdError):
        return {}
