"""Parses a roster: a CSV file of people, in any separator and encoding that spreadsheets use."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from cardpit_engine.formats.charsets import decode

MAX_BYTES = 2**20
MAX_PEOPLE = 2000
MAX_HEADING_ROW = 20  # a title may stand above the headings

HEADINGS = {
    "username": ("username", "user", "login", "userid"),
    "email": ("email", "emailaddress", "mail"),
    "name": ("name", "fullname", "student", "studentname"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
}
_COLUMN = {heading: column for column, headings in HEADINGS.items() for heading in headings}
_USERNAME = re.compile(r"[a-z0-9_.@+-]{1,64}")
# Letters that Unicode does not split into a plain one and an accent.
_PLAIN = str.maketrans({"æ": "ae", "đ": "d", "ð": "d", "ł": "l", "ø": "o", "œ": "oe", "þ": "th"})

Row = tuple[int, list[str]]


class BadRoster(ValueError):
    """Its `args` are the problems, each naming its row and its cause."""


@dataclass(frozen=True)
class Person:
    username: str
    name: str


def read_roster(data: bytes) -> list[Person]:
    """The people in the file. Raises BadRoster, with the problems of all rows at once."""
    headings, rows = _split_at_headings(_decode(data))
    people: dict[str, tuple[int, Person]] = {}
    problems = []
    for number, cells in rows:
        try:
            person = _person(headings, cells)
            if (earlier := people.setdefault(person.username, (number, person))[0]) != number:
                raise ValueError(f"the username {person.username} is also that of row {earlier}")
        except ValueError as why:
            problems.append(f"Row {number}: {why}.")
    if problems:
        more = [f"There are {len(problems) - 20} more."] * (len(problems) > 20)
        raise BadRoster(*problems[:20], *more)
    if not 1 <= len(people) <= MAX_PEOPLE:
        raise BadRoster(f"A roster has 1 to {MAX_PEOPLE} people, and this has {len(people)}.")
    return [person for _, person in people.values()]


def _decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise BadRoster("The file is over 1 MB, which is too large to be a roster.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadRoster("This is a workbook. Save its sheet as CSV, and send that.")
    return decode(data).text


def _split_at_headings(text: str) -> tuple[list[str | None], list[Row]]:
    """Finds the heading row, and returns each column's meaning and the rows below it.

    The separator is the one under which most headings are recognised.
    """
    candidates = []
    for separator in ",;\t|":
        for number, cells in islice(_rows(text, separator), MAX_HEADING_ROW):
            headings = [_COLUMN.get(re.sub(r"[\W_]", "", cell.lower())) for cell in cells]
            candidates.append((len(set(headings) - {None}), -number, separator, headings))
    found, above, separator, headings = max(candidates, key=lambda c: c[:2], default=(0, 0, "", []))
    if not found:
        raise BadRoster("No row has the heading username, email or name. Add one at the top.")
    if twice := [one for one in filter(None, headings) if headings.count(one) > 1]:
        raise BadRoster(f"Row {-above}: two columns give the {twice[0]}. Remove one of them.")
    return headings, [row for row in _rows(text, separator) if row[0] > -above]


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Yields each row that is not empty, with its row number counted from 1."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, raw in enumerate(reader, start=1):
            cells = [unicodedata.normalize("NFC", cell).strip() for cell in raw]
            if any(cells):
                yield number, cells
    except csv.Error as why:
        raise BadRoster(f"Line {reader.line_num} cannot be read: {why}.") from None


def _person(headings: list[str | None], cells: list[str]) -> Person:
    """Reads one row. Raises ValueError with the reason."""
    if any(cells[len(headings) :]):
        raise ValueError("it has more cells than there are headings; put quotes round its commas")
    given = {heading: cell for heading, cell in zip(headings, cells, strict=False) if heading}
    if "last" in headings and "first" not in headings:  # as in Name, Surname
        given["first"] = given.pop("name", "")
    name = given.get("name") or f"{given.get('first', '')} {given.get('last', '')}"
    # Line breaks come from a quote left open, which swallows the rows below it.
    if "\n" in name or "\r" in name:
        raise ValueError("the name is not one line of text; look for a missing quote")
    name = " ".join(name.split())
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise ValueError('the name holds a control character; save the file as "CSV UTF-8"')
    if len(name) > 150:
        raise ValueError("the name is over 150 characters")
    if "username" in headings:
        username = given.get("username", "").lower()
    elif "email" in headings:
        username = given.get("email", "").partition("@")[0].lower()
    elif not (username := _username_from(name)):
        raise ValueError("no username can be made from the name; add a username column")
    if not username:
        raise ValueError(f"the {'username' if 'username' in headings else 'email'} is missing")
    if not _USERNAME.fullmatch(username):
        raise ValueError(f"{username[:80]!r} is not a username: up to 64 of a-z, 0-9 and _ . @ + -")
    return Person(username, name)


def _username_from(name: str) -> str:
    """Makes a username from a name: `Zoë O'Neill` becomes `zoe.oneill`."""
    plain = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN))
    return ".".join(re.sub(r"[^a-z0-9 -]", "", plain).split())
