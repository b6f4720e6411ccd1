"""How services say no: Django's ValidationError, which forms and the API both show by field."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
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


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a service's refusal on the form, and carries on after the block."""
    try:
        yield
    except ValidationError as error:
        for field, errors in error.update_error_dict({}).items():
            form.add_error(field if field in form.fields else None, ValidationError(errors))
