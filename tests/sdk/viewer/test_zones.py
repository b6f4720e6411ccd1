"""The browser's playback, compared with the engine's own views in every game."""

import io
import json
from random import Random

from cardpit.viewer import replays
from cardpit.viewer.page import write_page
from cardpit_engine import catalog
from cardpit_engine.bots import new_bot
from cardpit_engine.formats.narration import redact_stored
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from tests.arena.web.chromium import tab
from tests.engine.formats.samples import HAND

COMPARE = """async (json) => {
  const { spec, events, views, viewers } = JSON.parse(json);
  const [{ toFrames }, { facesOf }, { Narrator }] = await Promise.all(
    ["frames.js", "zones.js", "narration.js"].map((name) => import(name)));
  const narrator = new Narrator(spec, [...Array(spec.seats).keys()].map(String));
  const flat = (value) => JSON.stringify(Object.entries(value).sort());
  let compared = 0;
  for (const frame of toFrames(spec, events)) {
    for (const viewer of [...viewers, "all"]) {
      const lines = narrator.describe(frame.events, viewer);
      const text = JSON.stringify(lines.map((line) => line.phrase));
      if (/undefined|null|NaN|#/.test(text)) return `it says ${text}`;
    }
    const view = views[frame.end];
    if (!view) continue;
    compared += 1;
    if (flat(frame.facts) !== flat(view.facts)) return `the facts differ at ${frame.end}`;
    for (const viewer of viewers) {
      const faces = facesOf(frame.zones, viewer);
      for (const [zone, cards] of Object.entries(view.zones[viewer])) {
        if (faces[zone].join(" ") !== cards) return `${viewer} sees ${faces[zone]} in ${zone}`;
      }
    }
    const all = facesOf(frame.zones, "all");
    for (const [zone, cards] of Object.entries(view.truth)) {
      const wrong = cards.some((face, at) => ![face, "??"].includes(all[zone][at]));
      const missing = zone.startsWith("hand") && all[zone].includes("??");
      if (wrong || missing) return `all cards has ${all[zone]} in ${zone}, not ${cards}`;
    }
  }
  return compared;
}"""


def playthrough(game, seed, moves):
    """The stored events, and the engine's views by how many events had passed."""
    table = new_table(game, seed=seed)
    recorded, rng = RecordedGame(table), Random(seed)
    basic = [new_bot(house_bot("basic", game), "bot") for _ in range(table.seats)]
    whole, own, own_count, read = {}, {}, 0, 0
    for _ in range(moves):
        events = recorded.record()["events"]
        own_count, read = own_count + len(redact_stored(events[read:], 0)), len(events)
        seen = {
            "spectator" if seat is None else seat: {
                name: " ".join(cards)
                for name, cards in recorded.view(seat).zones.items()
                if name != "picked"
            }
            for seat in (None, 0, table.seats - 1)
        }
        truth = {zone.name: zone.copy() for zone in table.zones}
        for zone in truth.values():
            zone.audience, zone.down = 1, 0
        faces = {name: zone.faces(1) for name, zone in truth.items()}
        whole[read] = {"zones": seen, "facts": table.facts(), "truth": faces}
        own[own_count] = {"zones": {0: seen[0]}, "facts": table.facts(), "truth": {}}
        if recorded.over:
            break
        seat = recorded.to_act[0]
        turn = recorded.turn(seat, 1)
        # Solitaire's `basic` thinks long. Elsewhere it reaches melds and showdowns.
        candidates = [move for move in turn.moves if move != "resign"] or turn.moves
        solitaire = table.family == "solitaire"
        recorded.play(seat, rng.choice(candidates) if solitaire else basic[seat].act(turn))
    spec = replays.table_spec(game, table.seats, {})
    events = recorded.record()["events"]
    return [
        {"spec": spec, "events": events, "views": whole, "viewers": list(seen)},
        {"spec": spec, "events": redact_stored(events, 0), "views": own, "viewers": [0]},
    ]


def test_a_record_and_a_seats_own_events_rebuild_the_engines_views(tmp_path, thorough):
    with (tmp_path / "page.html").open("wb") as out:
        write_page(io.BytesIO(HAND.encode()), "hand.phh", out)
    outcomes = {}
    with tab(tmp_path.as_uri() + "/") as page:
        page.goto("page.html")
        for game in catalog.game_ids():
            for seed in range(5 if thorough else 1):
                for whose, run in enumerate(playthrough(game, seed, 600 if thorough else 80)):
                    compared = page.evaluate(COMPARE, json.dumps(run))
                    # A private move shares the frame of the next public one.
                    enough = isinstance(compared, int) and compared >= len(run["views"]) / 3
                    outcomes[game, seed, whose] = "agrees" if enough else compared
    assert {run: why for run, why in outcomes.items() if why != "agrees"} == {}
