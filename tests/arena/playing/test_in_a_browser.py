"""Playing by pointing, in Chromium."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from cardpit.viewer import replays
from cardpit_arena.playing.models import PracticeGame
from cardpit_arena.playing.session import Host
from cardpit_engine.catalog import game_ids
from tests.arena.playing.factories import sit_down
from tests.arena.watching.helpers import PHONE, aside, faces_in, fits, serious_faults, visit
from tests.arena.web.chromium import tab

pytestmark = pytest.mark.django_db(transaction=True)

AT_ONCE = "localStorage.setItem('cardpit-pace', 'instant')"
ASKING = "[data-asking]"
OVER = ".viewer-scores"


def click_a_move(page):
    """Points at cards until that makes a move or brings up its button."""
    turn = page.locator(ASKING).get_attribute("data-asking")
    this_turn = f'[data-asking="{turn}"]'
    while page.locator(this_turn).count():
        button = page.locator(
            f"{this_turn} :is([data-move]:not([data-move=resign]), .amount > button)"
        )
        card = page.locator(f"{this_turn} .ct-pick[aria-pressed=false]")
        (button if button.count() else card).first.click()
    page.wait_for_selector(f"{ASKING}, {OVER}")


def test_a_visitor_finishes_a_game_by_clicking_with_a_reload_on_the_way(live_server):
    with tab(live_server.url, viewport=PHONE) as page:
        page.goto("/games/hearts/")
        page.locator("a[href='/games/hearts/play/']").first.click()
        page.get_by_label("Deals, at most").fill("1")
        assert serious_faults(page) == []
        page.get_by_role("button", name="Sit down").click()
        expect(page.get_by_text("Choose three cards to pass.")).to_be_visible()
        for _ in range(3):
            page.locator(".ct-pick[aria-pressed=false]").first.click()
        assert (serious_faults(page), fits(page)) == ([], True)
        page.locator("[data-move^=pass]").dblclick()
        page.wait_for_selector('[data-asking="1"]')
        page.get_by_role("combobox", name="Pace").select_option("instant")
        for _ in range(5):
            click_a_move(page)
        hand = faces_in(page, "hand")
        page.reload()
        page.wait_for_selector(ASKING)
        assert (faces_in(page, "hand"), len(hand)) == (hand, 8)
        for _ in range(8):
            click_a_move(page)
        expect(page.get_by_text("The game is over.")).to_be_visible()
        page.get_by_role("button", name="Play again").click()
        expect(page.get_by_text("Choose three cards to pass.")).to_be_visible()
    first, second = PracticeGame.objects.order_by("created_at")
    assert (first.over, second.over, second.options) == (True, False, first.options)


def test_betting_by_keyboard_and_carrying_on_after_a_lost_answer(live_server):
    friendly, baccarat = sit_down("texas_holdem", seats=2), sit_down("baccarat")
    with tab(live_server.url, color_scheme="dark") as page:
        page.add_init_script(AT_ONCE)
        page.goto(friendly.get_absolute_url())
        slider = page.get_by_label("Amount to raise")
        amount = int(slider.get_attribute("min")) + 2
        assert serious_faults(page) == []
        slider.press("ArrowRight")
        slider.press("ArrowRight")
        page.route(
            "**/move/", lambda route: route.fulfill(response=route.fetch(), body="…"), times=1
        )
        page.get_by_role("button", name=f"Raise to {amount}").press("Enter")
        page.get_by_role("button", name="Try again").press("Enter")
        page.wait_for_selector('[data-asking="1"]')
        expect(page.locator(".prompt")).to_be_focused()
        aside(friendly.refresh_from_db)
        assert [move for seat, move in friendly.moves if seat == 0] == [f"raise {amount}"]

        # Baccarat lists every stake on every side, and they share one slider.
        page.goto(baccarat.get_absolute_url())
        page.get_by_label("Amount to bet").fill("140")
        page.get_by_role("button", name="Bet 140 on banker").click()
        page.wait_for_selector('[data-asking="1"]')
    baccarat.refresh_from_db()
    assert baccarat.moves == [[0, "bet banker 140"]]


def test_a_solitaire_is_drawn_from_once_by_a_double_click_and_resigned_only_when_sure(live_server):
    friendly = sit_down("klondike")
    with tab(live_server.url) as page:
        page.goto(friendly.get_absolute_url())
        page.locator(".ct-pick[data-zone=stock]").click()
        page.wait_for_selector('[data-asking="1"]')
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        page.get_by_role("button", name="Resign").click()
        page.get_by_role("button", name="Really resign?").click()
        expect(page.locator(OVER)).to_contain_text("Score, in cards")
    assert PracticeGame.objects.get().moves == [[0, "draw"], [0, "resign"]]


def test_a_move_can_be_made_in_every_game(live_server, thorough):
    friendlies = [sit_down(game) for game in game_ids()]
    with tab(live_server.url, viewport=PHONE, reduced_motion="reduce") as page:
        page.add_init_script(AT_ONCE)
        for friendly in friendlies:
            visit(page, friendly.get_absolute_url(), afresh=thorough)
            click_a_move(page)
            assert fits(page), friendly.game
    for friendly in friendlies:
        friendly.refresh_from_db()
        assert any(seat == 0 for seat, _ in friendly.moves), friendly.game


REACH = """async (text) => {
  const { stage, turns } = JSON.parse(text);
  const { Choosing } = await import("/static/playing/move-selection.js");
  const { createTable } = await import("/static/viewer/table/table.js");
  const felt = document.querySelector(".viewer-felt");
  const table = createTable(felt, stage.scene);
  for (const { offers, zones, facts, drawn } of turns) {
    for (const offer of offers) {
      const choosing = new Choosing(offers);
      let made = null;
      for (const spots of offer.cards) {
        const free = ({ zone, index }) =>
          !choosing.selected.some((spot) => spot.zone === zone && spot.index === index);
        made = choosing.pick(spots.find(free));
      }
      if (made ? made !== offer.move : !choosing.buttons.includes(offer)) return offer.move;
    }
    if (!drawn) continue;
    table.draw({ zones, facts, viewpoint: 0, pickable: new Choosing(offers).pickable });
    const shows = ({ zone, index }) =>
      felt.querySelector(`.ct-pick[data-zone="${zone}"][data-index="${index}"]`);
    const hidden = offers.find((offer) => !offer.cards.every((spots) => spots.some(shows)));
    if (hidden) return `no card to point at for ${hidden.move}`;
  }
  return null;
}"""


def turns_of(friendly, count):
    """What a person is offered as they play at random. A turn with a new verb is also drawn."""
    host, rng, verbs = Host(friendly), Random(friendly.game), {"resign"}
    for turn in range(count):
        while not (host.game.over or host.asks_the_person):
            host.let_bots_play()
        if host.game.over:
            return
        moves, view = host.game.moves(0), host.game.view(0)
        fresh = {move.split()[0] for move in moves} - verbs
        verbs |= fresh
        drawn = (bool(fresh) and turn > 0) or turn % 40 == 39
        offers = host.news(since=10**9)["offers"]
        yield {"offers": offers, "zones": view.zones, "facts": view.facts, "drawn": drawn}
        host.play(0, rng.choice([move for move in moves if move != "resign"] or moves))


def test_every_legal_move_can_be_reached_by_pointing(live_server, thorough):
    friendlies = [sit_down(game) for game in game_ids()]
    missed = {}
    with tab(live_server.url) as page:
        page.goto(friendlies[-1].get_absolute_url())
        page.wait_for_selector(ASKING)
        for friendly in friendlies:
            stage = replays.stage(friendly.game, friendly.seats, friendly.options)
            turns = list(turns_of(friendly, 300 if thorough else 25))
            assert turns, friendly.game
            if move := page.evaluate(REACH, json.dumps({"stage": stage, "turns": turns})):
                missed[friendly.game] = move
    assert missed == {}
