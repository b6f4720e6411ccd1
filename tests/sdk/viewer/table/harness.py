"""A bare page that draws tables in Chromium, under the site's policy, and states to feed it."""

from contextlib import contextmanager
from pathlib import Path
from random import Random

import cardpit.viewer
from cardpit_arena.middleware.content_security_policy import POLICY
from cardpit_engine.bots import new_bot
from cardpit_engine.catalog import rules_for
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.scenes import scene
from cardpit_engine.zones import EVERYBODY, viewer
from tests.arena.web.chromium import tab

MODULES = Path(cardpit.viewer.__file__).parent / "static" / "table"
NAMES = "Ace Bluffer Croupier Deuce Eldest Finesse Gambit Honour Indigo Joker Kitty Lurch Meld"
PAGE = {
    "": """<!doctype html><html lang="en"><title>Table</title>
        <link rel="stylesheet" href="table.css"><link rel="stylesheet" href="page.css">
        <script type="module" src="page.js"></script><main></main>""",
    "page.css": ":root { color-scheme: light dark } body { margin: 8px }",
    "layout-problems.js": Path(__file__).with_name("layout-problems.js").read_text(),
    "page.js": """
        import { createTable } from "./table.js";
        import { layoutProblems, checkStates } from "./layout-problems.js";
        Object.assign(window, { layoutProblems, checkStates });
        window.picks = [];
        window.show = ({ scene, state }) => {
          const onPick = (pick) => picks.push(pick);
          window.table = createTable(document.querySelector("main"), scene, { onPick });
          table.draw(state);
        };""",
}
TYPES = {"": "text/html", ".css": "text/css", ".js": "text/javascript"}


@contextmanager
def table_page(**options):
    """A page with `show({scene, state})`, and then `table`, `picks` and `layoutProblems()`."""

    def serve(route):
        name = route.request.url.removeprefix("http://localhost/")
        body = PAGE[name] if name in PAGE else (MODULES / name).read_text()
        kind = TYPES[Path(name).suffix] + "; charset=utf-8"
        route.fulfill(body=body, content_type=kind, headers={"Content-Security-Policy": POLICY})

    with tab("http://localhost", **options) as page:
        page.route("**/*", serve)
        page.goto("/")
        yield page


def states(game, seats=None, options=None, *, moves=60, seed=1, bot="basic", open_hands=False):
    """A game between house bots, as seat 0 sees it after each move and at each announcement.

    Announcements catch what a move both deals and clears away, such as a round of Baccarat.
    """
    table = new_table(game, seats, seed, options)
    names, seen, last_moves = NAMES.split()[: table.seats], [], {}

    def snapshot():
        zones = table.faces(EVERYBODY if open_hands else viewer(0))
        state = {
            "zones": zones,
            "facts": table.facts(),
            "names": names,
            "lastMoves": dict(last_moves),
        }
        seen.append(state | {"viewpoint": 0})

    class Log(list):
        def append(self, entry):
            super().append(entry)
            if entry[0] in table.announcements:
                snapshot()

    table.log = Log(table.log)
    recorded, rng = RecordedGame(table), Random(seed)
    bots = [new_bot(house_bot(bot, game), str(rng.random())) for _ in names]
    snapshot()
    for _ in range(moves):
        if recorded.over:
            break
        seat = recorded.to_act[0]
        move = bots[seat].act(recorded.turn(seat, 1.0))
        last_moves = {seat: move}
        recorded.play(seat, move)
        snapshot()
    return seen


def show_argument(game, state, options=None):
    """The argument for the page's `show`."""
    return {"scene": scene(game, len(state["names"]), options or {}), "state": state}


def max_seats(game):
    return rules_for(game).seat_counts[-1]
