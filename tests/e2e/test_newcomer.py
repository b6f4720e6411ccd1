"""From the home page to a rating, in Chromium, on a real arena."""

import re

import pytest
from playwright.sync_api import expect

from tests.arena.web.chromium import drop, tab

TIMEOUT_MS = 180_000


@pytest.mark.slow
def test_a_newcomer_drops_the_starter_and_watches_its_rating_appear(services):
    _, address = services.up()
    with tab(address) as page:
        page.goto("/")
        starter = page.locator("#starter").text_content()
        page.locator("#start").get_by_role("link", name="Sign up").click()
        page.get_by_label("Username").fill("newcomer")
        page.get_by_label("Password", exact=True).fill("nine of hearts")
        page.get_by_label("Password again").fill("nine of hearts")
        page.keyboard.press("Enter")
        page.wait_for_url("**/upload/")

        drop(page, {"dabbler.py": starter})
        page.get_by_label("Find a game").fill("fish")
        page.get_by_label("Go Fish").check()
        page.get_by_role("button", name="Upload").click()
        expect(page.locator("h1")).to_have_text("dabbler")
        page.evaluate("window.neverReloaded = true")

        expect(page.locator(".status-steps")).to_contain_text("Rated", timeout=TIMEOUT_MS)
        figures = page.locator("#rating-history .figures")
        expect(figures).to_contain_text(
            re.compile(r"Rating\s*\d+ -?\d+ to \d+"), timeout=TIMEOUT_MS
        )
        expect(page.get_by_role("img", name="Elo went from 1000")).to_be_visible()
        expect(page.locator("#opponents")).to_contain_text("house bot")
        assert page.evaluate("window.neverReloaded")

        page.get_by_role("link", name="Leaderboard").click()
        expect(page.locator("tr.mine circle")).to_be_visible()
        page.locator("#recent li:has(.place)").get_by_role("link").first.click()
        expect(page.locator("#margins")).to_contain_text("books a table")
        page.get_by_role("link", name="Queue and workers").click()
        expect(page.locator("#workers")).to_contain_text("Worker 1")
