"""Escapes users' text for CSV files."""

import re

# A formula may also begin after a separator that some other locale's spreadsheet splits on.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")  # noqa: RUF001 (full-width forms)


def as_text(value: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet might run as a formula."""
    return _FORMULA.sub(r"\1'", value)
