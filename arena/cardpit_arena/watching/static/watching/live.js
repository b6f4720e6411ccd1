// A running match: its progress, and what a spectator sees of one table. It ends in the replay.

import { el, sleep } from "../viewer/dom.js";
import { sentences } from "../viewer/move-list.js";
import { Screen } from "../viewer/game-panel.js";

const EVERY_MS = 1000;
const PATIENCE_MS = 15000;

const element = document.getElementById("viewer");
const stage = JSON.parse(document.getElementById("viewer-data").textContent);
const screen = new Screen(element);
const progress = el("progress", { "aria-label": "Tables played" });
const tally = el("span");
const empty = el("p", { class: "viewer-wait" });
screen.felt.after(empty);
screen.below.append(el("p", { class: "viewer-progress" }, progress, tally));
// It changes every second, which is too often to read aloud.
screen.caption.setAttribute("aria-live", "off");

let shown = null;

function show({ status, done, total, table }) {
  if (total) Object.assign(progress, { max: total, value: done });
  else progress.removeAttribute("value");
  const played = total ? `${done.toLocaleString("en")} of ${total.toLocaleString("en")} tables played` : "";
  tally.textContent = table ? `${played}. This is table ${table.index}.` : played;
  // Between two tables there is no glimpse, and the last one may as well stay up.
  if (table) showTable(table);
  else if (status === "queued") shown = null;
  screen.felt.hidden = screen.side.hidden = screen.caption.hidden = !shown;
  empty.hidden = Boolean(shown);
  empty.textContent =
    status === "queued"
      ? "The match has not started yet. Stay here, and it will appear."
      : "The bots are playing. Cards are shown only in the last leg, since an earlier one would give away the next one's deals. The replay follows when the match ends.";
}

function showTable(table) {
  const sameTable = table.index === shown?.index;
  shown = table;
  screen.seat(stage, table.names);
  const steps = byMove(table.events);
  const latest = steps.at(-1)?.events ?? [];
  const said = latest.filter((event) => event.kind === "move");
  screen.draw({ ...table, said }, "spectator", { animate: sameTable });
  screen.say(sentences(screen.narrator.tell(latest, "spectator"), screen.narrator.names));
  screen.moves.show(steps, Math.max(steps.length - 1, 0), screen.narrator, "spectator");
}

function byMove(events) {
  const steps = [];
  for (const event of events) {
    if (event.kind === "move" || event.kind === "deal") steps.push({ events: [] });
    steps.at(-1)?.events.push(event);
  }
  return steps;
}

/** Null if the arena did not answer. */
async function fetchNews() {
  try {
    const response = await fetch(element.dataset.source, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status === 404) return { status: "gone" };
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

for (;;) {
  const news = await fetchNews();
  document.getElementById("offline").hidden = Boolean(news);
  if (news && news.status !== "queued" && news.status !== "running") break;
  if (news) show(news);
  await sleep(EVERY_MS);
  if (document.hidden)
    await new Promise((resume) => addEventListener("visibilitychange", resume, { once: true }));
}
history.replaceState(null, "", "#play");
location.reload();
