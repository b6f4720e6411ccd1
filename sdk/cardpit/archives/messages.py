"""What an uploader is told: refusals, and notes on what was tidied."""

from collections.abc import Collection
from itertools import islice

LONGEST_QUOTE = 80
MOST_LISTED = 5

WHAT_TO_SEND = "Send a .py, .js or .jar file, a Linux executable, a zip or a tar.gz."


class BadUpload(ValueError):
    """The upload cannot be used. The message is plain text, written for its author."""


def damaged(detail: str) -> BadUpload:
    return BadUpload(f"The archive is damaged or cut short: {detail}. Pack and send it again.")


def quoted(text: str) -> str:
    """The uploader's own text, made short and printable."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[: LONGEST_QUOTE + 1])
    return f"`{shown}`" if len(shown) <= LONGEST_QUOTE else f"`{shown[:LONGEST_QUOTE]}...`"


def listed(names: Collection[str]) -> str:
    shown = ", ".join(quoted(name) for name in islice(sorted(names), MOST_LISTED))
    rest = len(names) - MOST_LISTED
    return f"{shown} and {rest:,} more" if rest > 0 else shown


class Notes:
    """One note for each kind of tidying, however many files needed it."""

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}

    def add(self, sentence: str, *names: str) -> None:
        """`sentence` is always our own text. Its `{}` stands for all the names given for it."""
        self._names.setdefault(sentence, set()).update(names)

    def sentences(self) -> tuple[str, ...]:
        return tuple(sentence.format(listed(names)) for sentence, names in self._names.items())
