"""What the viewer's tests look for on a page, and in what the arena sends."""

import re
from concurrent.futures import ThreadPoolExecutor

from axe_playwright_python.sync_playwright import Axe
from django.db import connection

PHONE = {"width": 390, "height": 800}


def faces_in(page, zone):
    """The names of the cards that a screen reader finds in zones with this word in their name."""
    told = page.locator(".ct-words li").filter(has_text=zone).all_text_contents()
    return set(re.findall(r"\w+ of (?:clubs|diamonds|hearts|spades)", " ".join(told)))


def serious_faults(page):
    return [
        (found["id"], [node["html"][:200] for node in found["nodes"][:3]])
        for found in Axe().run(page).response["violations"]
        if found["impact"] in ("serious", "critical")
    ]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def cards_in(text):
    """Every word that could be a card, wherever in a response it stands."""
    return set(re.findall(r"(?<![\w-])(?:[2-9TJQKA][cdhs]|Jk)(?![\w-])", text))


def aside(job):
    """In a thread, because Django refuses queries where Playwright's event loop runs."""
    with ThreadPoolExecutor(1) as worker:
        try:
            return worker.submit(job).result()
        finally:
            worker.submit(lambda: connection.close())


def without_footer(response):
    """The footer's words, such as "As", would pass for cards."""
    return re.sub(r"<footer.*</footer>", "", response.text, flags=re.DOTALL)


SWAP = """async (address) => {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.querySelector("main").replaceWith(page.querySelector("main"));
  const script = page.querySelector("script[src*='/playing/'], script[src*='/watching/']");
  await import(`${script.src}?for=${address}`);
}"""


def visit(page, address, *, afresh):
    """Unless `afresh`, the page's content and its script are swapped into the one that is open.

    Loading a page costs Chromium several times as much, which tells over 56 games.
    """
    if afresh or page.url == "about:blank":
        page.goto(address)
    else:
        page.evaluate(SWAP, address)
