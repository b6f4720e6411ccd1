"""Text from a file or a user, made safe to show."""


def quoted(text: object) -> str:
    """Quotes a piece of a file for an error message, shortened to 60 characters."""
    text = str(text)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def one_line(text: str) -> str:
    """Replaces line breaks and control characters with spaces."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
