import csv
import re
from base64 import b64decode
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from cardpit_arena.accounts.models import User
from cardpit_arena.rosters import services
from cardpit_arena.rosters.reading import BadRoster, Person, read_roster

ROSTER = 'username,name\nstudent1,"Élève, Première"\nstudent2,Zweiter Schüler\n'
PEOPLE = [Person("student1", "Élève, Première"), Person("student2", "Zweiter Schüler")]
SEMICOLONS = "username;name\nstudent1;Élève, Première\nstudent2;Zweiter Schüler\n"
NEW = {"new_password1": "jack of spades", "new_password2": "jack of spades"}


@pytest.mark.parametrize(
    "data",
    [
        ROSTER.encode(),
        ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
        ROSTER.replace("\n", "\r").encode("cp1252"),
        SEMICOLONS.encode("cp1252"),
        f"sep=;\n{SEMICOLONS}".encode(),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        SEMICOLONS.encode("utf-16-le"),
        f"Class 4B, spring;\n;\n{SEMICOLONS};\n\n".encode(),
        ROSTER.replace("username,name", " User Name , NAME ").replace("stu", " STU").encode(),
        'Year,Full name,E-mail\n4,"Élève, Première",student1@a.example\n\n'
        "4,Zweiter  Schüler,Student2@a.example".encode(),
    ],
)
def test_a_roster_reads_alike_however_it_was_saved(data):
    assert read_roster(data) == PEOPLE


@pytest.mark.parametrize("first", ["First name", "Name"])
def test_names_alone_give_usernames(first):
    people = read_roster(f"{first},Surname\nÉlève,d'Été\nStraße,Nørd-Øst\n".encode())
    assert [one.username for one in people] == ["eleve.dete", "strasse.nord-ost"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No row has the heading"),
        ("a,b\n1,2", "No row has the heading"),
        ("username\n", "this has 0"),
        ("username,login\na,b", "Row 1: two columns"),
        ("Title\n\nusername\na\nA", "Row 5: the username a is also that of row 4"),
        ("username,name\n,Nobody", "Row 2: the username is missing"),
        ("username\nwith space", "Row 2: 'with space' is not a username"),
        ("username,name\na,Last, First", "Row 2: it has more cells"),
        ('username,name\na,"Open\nb,Quote', "Row 2: the name is not one line"),
        ("username,name\na,b\0c", "Row 2: the name holds a control"),
        ("name\n学生", "Row 2: no username can be made"),
        ("PK\x03\x04", "Save its sheet as CSV"),
    ],
)
def test_a_bad_roster_names_the_row_and_the_cause(text, message):
    with pytest.raises(BadRoster, match=message):
        read_roster(text.encode())


@given(st.binary(max_size=30), st.integers(0, len(ROSTER)))
def test_a_damaged_roster_is_read_or_refused_and_nothing_else(junk, at):
    try:
        people = read_roster(ROSTER.encode()[:at] + junk + ROSTER.encode()[at:])
    except BadRoster:
        return
    assert all(one.username.isascii() and "\0" not in one.name for one in people)


def send(client, text):
    return client.post("/roster/", {"roster": SimpleUploadedFile("class.csv", text.encode())})


def links(page):
    data = b64decode(re.search(r"base64,([^\"]+)", page.text)[1]).decode("utf-8-sig")
    return list(csv.DictReader(data.splitlines()))


def use(link):
    browser = Client()
    page = browser.get(link, follow=True)
    if "no longer works" in page.text:
        return None
    return browser.post(page.redirect_chain[-1][0], NEW, follow=True).context["user"]


@pytest.fixture
def teacher(client, staff):
    client.force_login(staff)
    return client


def test_only_staff_import(client, owner):
    assert send(client, ROSTER).url.startswith("/login/")
    client.force_login(owner)
    assert (send(client, ROSTER).status_code, User.objects.count()) == (403, 1)


def test_a_link_signs_its_owner_in_once(teacher):
    first, _ = links(send(teacher, ROSTER))
    assert use(first["link"]).username == "student1"
    assert use(first["link"]) is None
    assert [bool(row["link"]) for row in links(send(teacher, ROSTER))] == [False, True]


def test_one_bad_row_imports_nobody(teacher):
    page = send(teacher, ROSTER + "bad name,x\n")
    assert ("Row 4" in page.text, User.objects.count()) == (True, 1)


def test_a_roster_cannot_hand_out_an_account_that_is_in_use(teacher, owner):
    assert [row["link"] for row in links(send(teacher, "username\nOWNER\nstaff"))] == ["", ""]


def test_names_stay_text_on_the_page_and_in_the_download(teacher):
    page = send(teacher, "username,name\n+a,=1+1 <script>")
    assert "<script>" not in page.text
    assert [(row["username"], row["name"]) for row in links(page)] == [("'+a", "'=1+1 <script>")]


def test_a_link_recovers_a_lost_password_even_after_a_lock_out(teacher, owner):
    def log_in(password):
        return Client().post("/login/", {"username": "owner", "password": password}).status_code

    assert [log_in("wrong") for _ in range(10)][-1] == 429
    (row,) = links(teacher.post("/roster/", {"username": "Owner"}))
    assert use(row["link"]) == owner
    assert log_in(NEW["new_password1"]) == 302
    for name, message in (("staff", "get no links"), ("nobody", "Nobody has")):
        assert message in teacher.post("/roster/", {"username": name}).text


def test_two_hundred_students_behind_one_address_each_mistype_and_then_get_in(db):
    for one in services.enrol([Person(f"student{n}", "") for n in range(200)], "http://testserver"):
        browser = Client()
        assert browser.post(browser.get(one.link).url, NEW).status_code == 302
        tries = [
            {"username": one.username, "password": word} for word in ("typo", "jack of spades")
        ]
        assert [browser.post("/api/v1/auth/token/", body).status_code for body in tries] == [
            401,
            200,
        ]


def test_the_command_prints_links_or_the_problem(db, tmp_path):
    file, printed = tmp_path / "class.csv", StringIO()
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_roster", file)
    file.write_text(ROSTER)
    call_command("import_roster", file, site="http://arena.example/", stdout=printed)
    assert printed.getvalue().count("http://arena.example/welcome/") == 2
