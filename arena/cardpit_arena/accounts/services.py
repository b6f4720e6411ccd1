"""Making users and their tokens."""

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from knox.models import AuthToken

from cardpit_arena.accounts.models import NAME_TAKEN, User
from cardpit_arena.common.errors import field_error

REGISTRATION_CLOSED = "Registration is closed. Ask whoever runs this arena for a sign-in link."


def register(username: str, password: str) -> User:
    """Creates a user. Raises ValidationError, keyed by `username` or `password`."""
    if not settings.REGISTRATION_OPEN:
        raise PermissionDenied(REGISTRATION_CLOSED)
    user = User(username=username)
    user.clean_fields(exclude=["password"])
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise ValidationError({"password": error}) from error
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        raise field_error("username", NAME_TAKEN, "taken") from error
    return user


def issue_token(user: User) -> str:
    """Creates an API token. Only its hash is kept, so it cannot be shown again."""
    _, token = AuthToken.objects.create(user)
    return str(token)


def revoke_tokens(user: User, digest: str | None = None) -> None:
    """Revokes the user's token that has this hash, or else all of them."""
    tokens = AuthToken.objects.filter(user=user)
    (tokens if digest is None else tokens.filter(digest=digest)).delete()


def lock(user: User) -> None:
    """Locks the user's row until the transaction ends, so that quota checks cannot race."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
