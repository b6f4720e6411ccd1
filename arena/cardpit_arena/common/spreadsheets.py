"""Users' text in a CSV file."""

import re

# A formula may also begin after a separator that some other locale's spreadsheet splits on.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")  # noqa: RUF001 (full-width forms)


def as_text(value: str) -> str:
    """An apostrophe keeps a spreadsheet from running what looks like a formula."""
    return _FORMULA.sub(r"\1'", value)
