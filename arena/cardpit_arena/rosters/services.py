"""Accounts from a roster, and the one-time links with which their owners choose a password."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from cardpit_arena.accounts.models import User
from cardpit_arena.common.errors import field_error
from cardpit_arena.common.spreadsheets import as_text
from cardpit_arena.rosters.reading import Person


@dataclass(frozen=True)
class Invitation:
    username: str
    name: str
    link: str
    """Empty for an account that is in use: the roster may mean somebody else by that name."""


@transaction.atomic
def enrol(people: Sequence[Person], site: str) -> list[Invitation]:
    """Creates the missing accounts, and returns a sign-in link for each that is still unused."""
    known = User.objects.annotate(folded=Lower("username"))
    users = {user.folded: user for user in known.filter(folded__in=[p.username for p in people])}
    invitations = []
    for person in people:
        user = users.get(person.username) or User.objects.create_user(
            person.username, first_name=person.name
        )
        unused = _may_get_a_link(user) and not user.has_usable_password()
        invitations.append(Invitation(user.username, person.name, _link(user, site) * unused))
    return invitations


def recovery_link(username: str, site: str) -> Invitation:
    """A sign-in link for a lost password. The old password works until the link is used."""
    try:
        user = User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        raise field_error("username", "Nobody has that username.") from None
    if not _may_get_a_link(user):
        message = "Staff and closed accounts get no links. Use `cardpit manage changepassword`."
        raise field_error("username", message)
    return Invitation(user.username, user.first_name, _link(user, site))


def as_csv(invitations: Sequence[Invitation]) -> str:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["username", "name", "link"])
    rows.writerows([as_text(one.username), as_text(one.name), one.link] for one in invitations)
    return text.getvalue()


def _may_get_a_link(user: User) -> bool:
    """False for closed accounts, and for staff, who must not be able to sign in as each other."""
    return user.is_active and not (user.is_staff or user.is_superuser)


def _link(user: User, site: str) -> str:
    """A one-use link. Django's reset token covers the password's hash, so using it ends it."""
    parts = urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)
    return site.rstrip("/") + reverse("rosters:welcome", args=parts)
