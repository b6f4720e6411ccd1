// The replay's buttons, slider, choosers and keys. They only ask; viewer.js decides.

import { el, labelled, options } from "./dom.js";

export const SPEEDS = [0.5, 1, 2, 4, 8];
const MOST_IN_A_MENU = 1000;
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  back: "M15.4 7.4 14 6l-6 6 6 6 1.4-1.4-4.6-4.6z",
  forward: "M8.6 7.4 10 6l6 6-6 6-1.4-1.4 4.6-4.6z",
  start: "M6 6h2v12H6zM18 6v12l-9-6z",
  end: "M16 6h2v12h-2zM6 6v12l9-6z",
};

// What each key does, as the page lists them. `keys` are values of KeyboardEvent.key.
const KEYS = [
  { keys: [" "], shown: "Space", does: "Play or pause", act: (replay) => replay.toggle() },
  { keys: ["ArrowLeft", "ArrowRight"], shown: "← →", does: "Step", act: (replay, by) => replay.stepBy(by) },
  { keys: [",", "."], does: "Previous or next deal", act: (replay, by) => replay.dealBy(by) },
  { keys: ["[", "]"], does: "Previous or next table", act: (replay, by) => replay.tableBy(by) },
  {
    keys: ["Home", "End"],
    does: "Start or end of the table",
    act: (replay, by) => replay.stepBy(by * Infinity),
  },
  { keys: ["-", "+", "="], shown: "− +", does: "Slower or faster", act: (replay, by) => replay.speedBy(by) },
  { keys: ["v"], shown: "V", does: "Next view", act: (replay) => replay.nextView() },
  { keys: ["f"], shown: "F", does: "Full screen", act: (replay) => replay.fullScreen() },
];

export class Controls {
  constructor(replay, { noun, faults }, indexes) {
    const choosing = (choose) => el("select", { onchange: (event) => choose(event.target.value) });
    this.play = iconButton("play", "Play", () => replay.toggle());
    this.play.classList.add("viewer-play");
    const oninput = () => replay.seek(this.slider.valueAsNumber);
    this.slider = el("input", { type: "range", min: 0, "aria-label": "Step", oninput });
    this.counter = el("span", { class: "viewer-counter", "aria-hidden": "true" });
    this.transport = el(
      "div",
      { class: "viewer-transport" },
      iconButton("start", "Previous deal", () => replay.dealBy(-1)),
      iconButton("back", "Step back", () => replay.stepBy(-1)),
      this.play,
      iconButton("forward", "Step forward", () => replay.stepBy(1)),
      iconButton("end", "Next deal", () => replay.dealBy(1)),
      el("div", { class: "viewer-scrubber" }, this.slider, this.counter),
    );

    this.table = tableChooser(indexes, (index) => replay.open({ table: index }));
    this.deal = choosing((step) => replay.seek(Number(step)));
    this.view = choosing((view) => replay.setView(/^\d/.test(view) ? Number(view) : view));
    this.speed = choosing((speed) => replay.setSpeed(Number(speed)));
    this.view.className = "viewer-views";
    this.speed.className = "viewer-speeds";
    this.speed.append(...options(SPEEDS.map((speed) => [speed, `${speed}×`])));
    this.copied = el("span", { role: "status" });
    this.choosers = el(
      "div",
      { class: "viewer-choosers" },
      indexes.length > 1 && labelled(noun[0].toUpperCase() + noun.slice(1), this.table),
      labelled("Deal", this.deal),
      labelled("View", this.view),
      labelled("Speed", this.speed),
      textButton("Copy link", () => this.#copy(replay.link())),
      document.fullscreenEnabled && textButton("Full screen", () => replay.fullScreen()),
      this.copied,
    );
    this.extras = [faults.length > 0 && faultList(faults, indexes, replay), keyList()];
    addEventListener("keydown", (event) => onKey(event, replay));
  }

  /** For a table that has just been opened. */
  load(frames, dealStarts, names) {
    this.slider.max = frames.length - 1;
    this.deal.replaceChildren(...options(dealStarts.map((step) => [step, frames[step].deal])));
    this.deal.parentElement.hidden = dealStarts.length < 2;
    const views = [["all", "All cards"], ["spectator", "Spectator"], ...names.entries()];
    this.view.replaceChildren(...options(views));
  }

  show({ table, step, view, speed, playing, frames, dealStart }) {
    this.play.setAttribute("aria-label", playing ? "Pause" : "Play");
    this.play.title = playing ? "Pause" : "Play";
    this.play.querySelector("path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
    this.slider.value = step;
    this.counter.textContent = `${step} / ${frames.length - 1}`;
    // Setting a menu while it is open would move its highlight from under the pointer.
    for (const [control, value] of [
      [this.table, table],
      [this.deal, dealStart],
      [this.view, view],
      [this.speed, speed],
    ]) {
      if (control.dataset.shown !== String(value) || !playing) control.value = control.dataset.shown = value;
    }
    this.copied.replaceChildren();
  }

  async #copy(link) {
    try {
      await navigator.clipboard.writeText(link);
      this.copied.textContent = "Copied.";
    } catch {
      // Pages served over plain HTTP have no clipboard.
      const field = el("input", { readonly: true, value: link, "aria-label": "Link to this moment" });
      this.copied.replaceChildren(field);
      field.select();
    }
  }
}

export function textButton(text, onclick) {
  return el("button", { class: "viewer-button", type: "button", onclick }, text);
}

function iconButton(icon, label, onclick) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[icon]);
  svg.append(path);
  return el(
    "button",
    { class: "viewer-icon", type: "button", "aria-label": label, title: label, onclick },
    svg,
  );
}

function tableChooser(indexes, choose) {
  const onchange = (event) => choose(Number(event.target.value));
  if (indexes.length > MOST_IN_A_MENU) {
    return el("input", { type: "number", min: indexes[0], max: indexes.at(-1), onchange });
  }
  return el("select", { onchange }, options(indexes.map((index) => [index, String(index)])));
}

function faultList(faults, indexes, replay) {
  const item = ({ name, kind, table }) =>
    el(
      "li",
      {},
      el("span", {}, el("bdi", {}, name), `: ${kind}`, table === null && ", away from any table"),
      indexes.includes(table) &&
        textButton(`Go to the fault at table ${table}`, () => replay.open({ table, step: Infinity })),
    );
  return el("section", { class: "viewer-faults" }, el("h2", {}, "Faults"), el("ul", {}, faults.map(item)));
}

function keyList() {
  const entry = ({ keys, shown = keys.join(" "), does }) => [
    el(
      "dt",
      {},
      shown.split(" ").map((key) => el("kbd", {}, key)),
    ),
    el("dd", {}, does),
  ];
  return el("details", { class: "viewer-keys" }, el("summary", {}, "Keys"), el("dl", {}, KEYS.map(entry)));
}

function onKey(event, replay) {
  const { key, target } = event;
  const binding = KEYS.find(({ keys }) => keys.includes(key));
  if (!binding || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  // Fields keep their keys, and buttons their space bar.
  if (target.closest?.("select, textarea, input:not([type=range])")) return;
  if (key === " " && target.closest?.("button:not(.viewer-row), summary")) return;
  event.preventDefault();
  binding.act(replay, binding.keys.indexOf(key) ? 1 : -1);
}
