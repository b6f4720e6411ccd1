"""How services say no: Django's ValidationError, which forms and the API both show by field."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from cardpit_engine.errors import BadSetup


class OverQuota(ValidationError):
    """The request is sound, but the user has had their share."""

    def __init__(self, message: str) -> None:
        super().__init__(message, code="quota")


def refusal(field: str, message: str, code: str = "invalid") -> ValidationError:
    return ValidationError({field: ValidationError(message, code=code)})


@contextmanager
def blame(field: str, cause: type[Exception] = BadSetup) -> Iterator[None]:
    """Turns `cause` into a refusal of `field`, keeping its message."""
    try:
        yield
    except cause as error:
        raise refusal(field, str(error)) from error
