"""Helpers for the viewer's tests, which inspect pages and responses."""

import re
from concurrent.futures import ThreadPoolExecutor

from axe_playwright_python.sync_playwright import Axe
from django.db import connection

PHONE = {"width": 390, "height": 800}


def faces_in(page, zone):
    """The names of the cards that a screen reader finds in zones with this word in their name."""
    texts = page.locator(".ct-sr-only li").filter(has_text=zone).all_text_contents()
    return set(re.findall(r"\w+ of (?:clubs|diamonds|hearts|spades)", " ".join(texts)))


def accessibility_violations(page):
    return [
        (found["id"], [node["html"][:200] for node in found["nodes"][:3]])
        for found in Axe().run(page).response["violations"]
        if found["impact"] in ("serious", "critical")
    ]


def fits_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def cards_in(text):
    """Every word that could be a card, wherever in a response it stands."""
    return set(re.findall(r"(?<![\w-])(?:[2-9TJQKA][cdhs]|Jk)(?![\w-])", text))


def in_thread(function):
    """Calls a function in a thread, as Django refuses queries in Playwright's event loop."""
    with ThreadPoolExecutor(1) as worker:
        try:
            return worker.submit(function).result()
        finally:
            worker.submit(lambda: connection.close())


def without_footer(response):
    """The response's text without the footer, whose words, such as "As", would pass for cards."""
    return re.sub(r"<footer.*</footer>", "", response.text, flags=re.DOTALL)


SWAP_PAGE = """async (address) => {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  const script = page.querySelector("script[src*='/playing/'], script[src*='/watching/']");
  await import(`${script.src}?for=${address}`);
}"""


def visit(page, address, *, full_load):
    """Opens a page or, unless `full_load`, swaps its content and script into the open one.

    A full load costs Chromium several times as much, which adds up over 56 games.
    """
    if full_load or page.url == "about:blank":
        page.goto(address)
    else:
        page.evaluate(SWAP_PAGE, address)
