"""Every route of the API and the site, with what each of `CALLERS` gets from it.

A name in braces is a row that the `arena` fixture of test_every_route.py makes.
"""

from tests.arena.api.client import V1

CALLERS = ("anonymous", "other", "owner", "staff")
# Besides a status, a page may send its caller to log in, or do what it was asked and move on.
LOGIN, DONE = "login", "done"


def everyone(outcome):
    return (outcome,) * 4


PUBLIC = everyone(200)
PRIVATE = (404, 404, 200, 200)
DIRECTORS = (401, 403, 200, 200)
TOURNAMENT_PARTS = (
    "",
    "entries/",
    "bracket/",
    "standings/",
    "audit/",
    "csv/",
    "events/",
    "left_out/",
)
COURSE_PARTS = """
    members/ members/{member}/ teams/ teams/{team}/ invitations/ entries/ entries/{entry}/
    ratings/ csv/ code/
"""
# For the course's organiser, who may not create contests, and for staff, who are no members.
COURSE_CHANGES = {
    "PATCH ": (200, 200),
    "DELETE ": (204, 204),
    "POST join/": (200, 403),
    "POST replace-code/": (200, 200),
    "POST copy/": (403, 201),
    "PATCH members/{member}/": (200, 200),
    "DELETE members/{member}/": (204, 204),
    "POST invitations/": (400, 400),  # nobody has that username
    "DELETE invitations/{invitation}/": (204, 204),
    "POST entries/": (201, 403),  # the bot is the organiser's
    "PATCH entries/{entry}/": (400, 400),  # it names no change
    "POST entries/{entry}/retry/": (200, 200),
    "DELETE entries/{entry}/": (204, 204),
    "POST teams/": (201, 201),
    "POST teams/join/": (400, 403),
    "POST teams/leave/": (400, 403),
    "PATCH teams/{team}/": (200, 200),
    "POST teams/{team}/replace-code/": (200, 200),
    "DELETE teams/{team}/": (204, 204),
}

API = {
    "POST /auth/register/": everyone(201),
    "POST /auth/token/": everyone(401),
    "DELETE /auth/token/": (401, 204, 204, 204),
    "DELETE /auth/tokens/": (401, 204, 204, 204),
    "GET /me/": (401, 200, 200, 200),
    "GET /me/deletion/": (401, 200, 200, 200),
    "POST /me/deletion/": (401, 400, 400, 400),  # the username is somebody else's
    "GET /me/notifications/": (401, 200, 200, 200),
    "PATCH /me/notifications/{notification}/": (401, 404, 400, 404),  # it names no change
    "POST /me/notifications/read/": (401, 204, 204, 204),
    "GET /users/owner/": PUBLIC,
    "GET /games/": PUBLIC,
    "GET /games/hearts/": PUBLIC,
    "GET /games/hearts/ratings/": PUBLIC,
    "GET /runtimes/": PUBLIC,
    "GET /sdk/": PUBLIC,
    "GET /export/matches/?game=hearts": PUBLIC,
    "GET /export/matches/?contest={course}": PRIVATE,
    "GET /bots/": PUBLIC,
    "POST /bots/": (401, 201, 201, 201),
    "GET /bots/{bot}/": PUBLIC,
    "PATCH /bots/{bot}/": (401, 403, 200, 403),
    "DELETE /bots/{bot}/": (401, 405, 405, 405),
    "PATCH /bots/{house}/": (401, 403, 403, 403),
    "GET /bots/{bot}/ratings/": PUBLIC,
    "GET /bots/{bot}/standings/": PUBLIC,
    **{
        f"GET /bots/{{bot}}/{part}/?game=hearts": PUBLIC
        for part in ("opponents", "fits", "figures")
    },
    "GET /bots/{bot}/versions/": PUBLIC,
    "POST /bots/{bot}/versions/": (401, 403, 200, 403),  # a repeat
    "POST /bots/{house}/versions/": (401, 403, 403, 403),
    "GET /bots/{bot}/versions/{version}/": PUBLIC,
    "GET /bots/{bot}/versions/{version}/file/": (401, 403, 200, 403),
    "DELETE /bots/{bot}/versions/{version}/file/": (401, 403, 400, 403),  # it is active
    "GET /bots/{bot}/versions/{version}/trials/": PUBLIC,
    "POST /bots/{bot}/versions/{version}/trials/": (401, 403, 204, 403),
    "GET /bots/{house}/versions/{version}/file/": (401, 404, 404, 404),
    "GET /matches/": PUBLIC,
    "POST /matches/": (401, 201, 201, 201),
    "GET /matches/{crashed}/": PUBLIC,
    "GET /matches/{crashed}/record/": PUBLIC,
    "GET /matches/{crashed}/logs/": (401, 403, 200, 200),
    "GET /matches/{crashed}/tables/": PUBLIC,
    "GET /matches/{running}/tables/": everyone(409),
    "GET /matches/{hidden}/tables/": (404, 404, 409, 409),
    "GET /matches/{running}/": PUBLIC,
    "GET /matches/{running}/record/": everyone(409),
    "GET /matches/{running}/logs/": (401, 403, 409, 409),
    "POST /matches/{trial}/cancel/": (401, 403, 200, 200),
    "POST /matches/{hidden}/cancel/": (401, 404, 400, 400),
    "GET /matches/{hidden}/": PRIVATE,
    "GET /matches/{hidden}/record/": (404, 404, 409, 409),
    "GET /tournaments/": PUBLIC,
    "POST /tournaments/": (401, 201, 201, 201),
    "POST /tournaments/join/": (401, 200, 200, 200),
    **{f"GET /tournaments/{{cup}}/{part}": PUBLIC for part in TOURNAMENT_PARTS},
    **{f"GET /tournaments/{{private}}/{part}": PRIVATE for part in TOURNAMENT_PARTS},
    "POST /tournaments/{open}/entries/": (401, 403, 201, 403),
    "GET /tournaments/removals/": (401, 200, 200, 200),
    "PATCH /tournaments/{open}/": DIRECTORS,
    "PATCH /tournaments/{private}/": (401, 404, 400, 400),  # it has started
    "DELETE /tournaments/{open}/": (401, 403, 204, 204),
    "DELETE /tournaments/{private}/": (401, 404, 400, 400),
    "POST /tournaments/{open}/seeds/": DIRECTORS,
    "POST /tournaments/{open}/start/": DIRECTORS,
    "POST /tournaments/{cup}/withdraw/": DIRECTORS,
    "POST /tournaments/{cup}/disqualify/": DIRECTORS,
    "POST /tournaments/{cup}/void/": DIRECTORS,
    "POST /tournaments/{cup}/cancel/": DIRECTORS,
    "POST /tournaments/{cup}/rerun/": (401, 403, 400, 400),  # it is no gauntlet
    "POST /tournaments/{cup}/stop_waiting/": (401, 403, 400, 400),
    "POST /tournaments/{private}/cancel/": (401, 404, 200, 200),
    "GET /contests/{class}/roster/": PRIVATE,
    "POST /contests/{class}/roster/": (401, 404, 400, 400),  # the file is a bot
    "GET /contests/": PUBLIC,
    "POST /contests/": (401, 403, 403, 201),
    "POST /contests/join/": (401, 200, 200, 200),
    **{f"GET /contests/{{course}}/{part}": PRIVATE for part in ("", *COURSE_PARTS.split())},
    **{
        key.replace(" ", " /contests/{course}/"): (401, 404, *outcomes)
        for key, outcomes in COURSE_CHANGES.items()
    },
    "GET /invitations/": (401, 200, 200, 200),
    "POST /invitations/{invitation}/accept/": (401, 200, 404, 404),
    "POST /invitations/{invitation}/decline/": (401, 204, 404, 404),
    "GET /nowhere/": everyone(404),
}

USERS = (LOGIN, 200, 200, 200)
USERS_DO = (LOGIN, DONE, DONE, DONE)
OWNER_DOES = (LOGIN, 403, DONE, 403)
DIRECTORS_DO = (LOGIN, 403, DONE, DONE)
OPEN_PAGES = """
    / /starter/bot.py /signup/ /login/ /healthz /metrics /api/docs/ /api/schema/ /queue/ /bots/
    /bots/{bot}/ /games/ /games/hearts/ /games/hearts/play/ /games/hearts/play/{practice}/ /matches/
    /matches/{crashed}/ /matches/{running}/ /matches/{running}/replay/ /matches/{played}/replay/
    /matches/{running}/replay/live/ /matches/{played}/replay/0/ /tournaments/ /tournaments/{cup}/
    /tournaments/{cup}/projector/ /tournaments/{cup}/projector/next/
    /sdk/{wheel} /start/ /start/hearts/python.zip /docs/ /docs/tutorial/
    /docs/source/examples/cautious.py /docs/files/examples/cautious.py
    /matches/{played}/deal-sets/0/
"""
CONTEST_PAGES = ("", "members/", "teams/", "entries/", "ratings/", "matches/")
CONTEST_FORMS = """
    edit/ delete/ join-code/ join/ members/invite/ teams/new/ teams/join/ teams/leave/ upload/
    entries/new/ csv/
"""
FORMS_OF_NO_SUCH_ROW = """
    members/0/ members/0/remove/ invitations/0/cancel/ teams/0/name/ teams/0/code/
    teams/0/extension/ teams/0/delete/ entries/0/ entries/0/versions/ entries/0/choose/
    entries/0/retry/ entries/0/resume/ entries/0/withdraw/
"""

SITE = {
    **{f"GET {page}": PUBLIC for page in OPEN_PAGES.split()},
    "GET /favicon.ico": everyone(302),
    "GET {welcome}": everyone(302),
    "POST /signup/": everyone(DONE),
    "POST /login/": PUBLIC,
    "GET /first-staff/": PUBLIC,
    "POST /first-staff/": PUBLIC,  # which says that there is staff already
    "POST /logout/": everyone(302),
    "GET /account/": USERS,
    "POST /account/": USERS,
    "GET /account/notifications/": USERS,
    "POST /account/notifications/": (LOGIN, 302, 302, 302),
    "GET /account/notifications/{notification}/": (LOGIN, 404, DONE, 404),
    "GET /account/delete/": USERS,
    "POST /account/delete/": USERS,
    "GET /account/password/": USERS,
    "GET /admin/password_change/": everyone(302),
    "POST /account/password/": USERS_DO,
    "POST /account/revoke/": (302, 302, DONE, 302),
    "GET /account/storage/": USERS,
    "POST /account/storage/": (LOGIN, 302, 302, 302),
    "GET /upload/": USERS,
    "POST /upload/": USERS_DO,
    "GET /bots/{bot}/logs/": (LOGIN, 403, 200, 200),
    **{
        f"POST /bots/{{bot}}/{action}/": OWNER_DOES
        for action in ("versions", "activate", "name", "games", "retire", "restore", "resume")
    },
    "POST /bots/{bot}/versions/challenge/": (LOGIN, 403, 302, 403),  # it names no versions
    "POST /bots/{bot}/retry/": (LOGIN, 403, 302, 403),
    "POST /bots/{house}/challenge/": USERS_DO,
    "POST /games/hearts/play/": everyone(DONE),
    "POST /games/hearts/play/{practice}/move/": PUBLIC,
    "GET /matches/{running}/replay/0/": everyone(404),
    "GET /matches/{running}/deal-sets/0/": everyone(404),
    "GET /matches/{hidden}/deal-sets/0/": everyone(404),
    **{f"GET /matches/{{hidden}}/{part}": PRIVATE for part in ("", "replay/", "replay/live/")},
    "GET /tournaments/{private}/": PRIVATE,
    **{f"GET /tournaments/{{private}}/projector/{part}": PRIVATE for part in ("", "next/")},
    "GET /contests/": PUBLIC,
    "GET /contests/new/": (LOGIN, 403, 403, 200),
    "GET /contests/join/": USERS,
    "POST /contests/invitations/1/": (LOGIN, 302, 302, 302),
    **{f"GET /contests/{{class}}/{part}": PRIVATE for part in CONTEST_PAGES},
    # tests/arena/web/contests/test_access.py sends each of these as players too.
    **{f"GET /contests/{{class}}/{form}": (LOGIN, 404, 200, 200) for form in CONTEST_FORMS.split()},
    **{
        f"GET /contests/{{class}}/{part}/": (LOGIN, 404, 302, 302) for part in ("code", "scrimmage")
    },
    "GET /contests/{class}/copy/": (LOGIN, 404, 403, 200),
    "GET /contests/{class}/leave/": (LOGIN, 404, 200, 302),
    **{
        f"POST /contests/{{class}}/{form}": (LOGIN, 404, 404, 404)
        for form in FORMS_OF_NO_SUCH_ROW.split()
    },
    "GET /tournaments/new/": USERS,
    "GET /tournaments/join/": USERS,
    "POST /tournaments/{open}/enter/": OWNER_DOES,
    "POST /tournaments/{open}/seed/": DIRECTORS_DO,
    "POST /tournaments/{open}/start/": (LOGIN, 403, 200, 200),  # which asks first
    "POST /tournaments/{open}/delete/": (LOGIN, 403, 200, 200),
    "GET /tournaments/{open}/edit/": (LOGIN, 403, 200, 200),
    "POST /tournaments/{cup}/edit/": DIRECTORS_DO,
    "GET /tournaments/{private}/edit/": (LOGIN, 404, 200, 200),
    "POST /tournaments/{cup}/rerun/": (LOGIN, 403, 302, 302),
    "POST /tournaments/{cup}/stop-waiting/": (LOGIN, 403, 302, 302),
    **{
        f"POST /tournaments/{{cup}}/{action}/": (LOGIN, 403, 200, 200)  # which ask first
        for action in ("withdraw", "disqualify", "void", "cancel")
    },
    "POST /matches/{trial}/cancel/": (LOGIN, 403, DONE, DONE),
    "GET /queue/users/{owner}/clear/": (LOGIN, 403, 403, 200),
    **{
        f"POST /queue/users/{{owner}}/{action}/": (LOGIN, 403, 403, DONE)
        for action in ("clear", "suspend", "lift")
    },
    "GET /roster/": (LOGIN, 403, 403, 200),
    "POST /roster/": (LOGIN, 403, 403, 200),
    **{
        f"GET {page}": (LOGIN, 404, 200, 200)
        for page in ("/contests/{class}/roster/", "/roster/{roster}/", "/roster/{roster}/undo/")
    },
    "POST /roster/{roster}/undo/": (LOGIN, 404, DONE, DONE),
    "POST /contests/{class}/roster/links/{listed}/": (LOGIN, 404, DONE, DONE),
    "GET /people/": (LOGIN, 403, 403, 200),
    "POST /people/{owner}/": (LOGIN, 403, 403, DONE),
    **{
        f"GET /admin/{page}": (LOGIN, LOGIN, LOGIN, 200)
        for page in ("", "matches/match/", "matches/match/{running}/change/")
    },
}
CALLS = {key.replace(" ", f" {V1}"): outcomes for key, outcomes in API.items()} | SITE
