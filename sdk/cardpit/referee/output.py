"""A bot's printed output, capped."""

MAX_OUTPUT_BYTES = 64 * 1024


class Output:
    """Keeps the first and last bytes of a bot's output, and counts those dropped between them."""

    def __init__(self, limit: int = MAX_OUTPUT_BYTES) -> None:
        self._half = limit // 2
        self._head = self._tail = b""
        self._size = 0

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        free = self._half - len(self._head)
        self._head += chunk[:free]
        self._tail = (self._tail + chunk[free:])[-self._half :]

    def __str__(self) -> str:
        lost = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{lost:,} bytes left out]\n".encode() if lost else b""
        return printable((self._head + gap + self._tail).decode(errors="replace"))


_CONTROLS = {code: "�" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"}


def printable(text: str) -> str:
    """Replaces control characters, which a terminal would obey or a database refuse."""
    return text.replace("\r\n", "\n").translate(_CONTROLS)
