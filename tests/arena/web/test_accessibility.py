"""Every page in Chromium: what axe makes of it, and whether it fits a phone."""

from itertools import cycle

from axe_playwright_python.sync_playwright import Axe

from tests.arena.factories import PASSWORD
from tests.arena.web.chromium import fits, log_in, tab
from tests.arena.web.sample_arena import SampleArena

PHONE = {"width": 390, "height": 800}
LOOKS = [("light", PHONE), ("dark", {"width": 1280, "height": 800})]
SLICE = ("home", "game", "bot", "checking", "finished", "queue", "upload", "account")
BUTTONS = {"account": "Make a token", "roster": "Make a link"}


def violations(page):
    """Of any impact, and not only the serious ones."""
    found = Axe().run(page).response["violations"]
    return [(rule["id"], node["html"][:200]) for rule in found for node in rule["nodes"]]


def reveal_hidden_content(page, name):
    """Brings out what the page shows only when it is asked to."""
    if name == "roster":
        page.get_by_label("Username").fill("member2")
    if name in BUTTONS:
        with page.expect_navigation():
            page.get_by_role("button", name=BUTTONS[name]).click()
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")


def test_axe_finds_nothing_on_any_page_and_each_fits_a_phone(staff, live_server, thorough):
    """A few pages take turns at being light and dark. Under `--all`, every page is both."""
    pages, faults, turns = SampleArena(staff).pages() | {"error": "/nowhere/"}, {}, cycle(LOOKS)
    with tab(live_server.url) as page:
        page.route("**/events/", lambda stream: stream.fulfill(status=204))
        # A 404 would be written to the console.
        page.route("**/nowhere/", lambda route: route.fulfill(response=route.fetch(), status=200))
        log_in(page, "staff", PASSWORD)
        for name in pages if thorough else SLICE:
            page.set_viewport_size(PHONE)
            page.goto(pages[name])
            reveal_hidden_content(page, name)
            faults[name, "too wide"] = not fits(page)
            for scheme, size in LOOKS if thorough else [next(turns)]:
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size(size)
                faults[name, scheme] = violations(page)

        page.locator("h1").evaluate("heading => heading.style.color = 'var(--line)'")
        assert [rule for rule, _ in violations(page)] == ["color-contrast"]
    assert {look: found for look, found in faults.items() if found} == {}
