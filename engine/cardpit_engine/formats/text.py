"""Text from a file or a user, made safe to show."""


def quoted(text: object) -> str:
    """A piece of a file, fit for a message."""
    text = str(text)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def one_line(text: str) -> str:
    """A name without the characters that would break a line or steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
