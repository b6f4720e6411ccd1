// Plays a replay. It holds the state: the open table, the step, the view and the speed.

import { el, textButton } from "./dom.js";
import { frameDuration, toFrames } from "./frames.js";
import { GamePanel } from "./game-panel.js";
import { ReplayControls, SPEEDS } from "./replay-controls.js";
import { linkTo, onUrlStateChange, readUrlState, saveUrlState } from "./url-state.js";
import { EVERYBODY } from "./zones.js";

const BETWEEN_TABLES_MS = 4000;

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class ReplayPlayer {
  frames = null; // until a table has opened
  step = 0;
  speed = 1;
  playing = false;

  /** `loadReplay(index)` resolves to one table's replay, with its `spec`. See viewer/replays.py. */
  constructor(element, replayIndex, loadReplay) {
    this.element = element;
    this.noun = replayIndex.noun;
    this.loadReplay = loadReplay;
    this.indexes = replayIndex.tables.flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, n) => first + n),
    );
    this.panel = new GamePanel(element, { onChoose: (step) => this.seek(step) });
    this.controls = new ReplayControls(this, replayIndex, this.indexes);
    this.result = el("div", { class: "viewer-result", role: "status" });
    this.panel.below.append(this.controls.playback);
    this.panel.side.prepend(this.controls.menus, this.result);
    this.panel.side.append(...this.controls.extras.filter(Boolean));
    onUrlStateChange((state) => this.open(state));
    this.open(readUrlState());
  }

  async open({ table = this.table ?? this.indexes[0], step = 0, view = this.view, play = false }) {
    clearTimeout(this.timer);
    this.playing = false;
    const index = this.indexes.includes(table) ? table : (this.table ?? this.indexes[0]);
    const request = (this.request = {});
    try {
      const replay = index === this.table ? this.replay : await this.loadReplay(index);
      if (request !== this.request) return;
      this.#load(index, replay);
    } catch (error) {
      if (request === this.request)
        this.#showError(index, error, () => this.open({ table, step, view, play }));
      return;
    }
    const { spec } = this.replay;
    this.view = views(spec).includes(view) ? view : defaultView(spec);
    this.seek(step);
    if (index !== table)
      this.result.replaceChildren(`There is no ${this.noun} ${table}, so this is ${this.noun} ${index}.`);
    if (play) this.toggle();
  }

  seek(step, animate = false) {
    this.playing = false;
    this.#show(step, animate);
  }

  stepBy(steps) {
    this.seek(this.step + steps, steps === 1);
  }

  /** Goes to the next deal or, backwards, first to the start of this one. */
  dealBy(direction) {
    const starts = this.dealStarts ?? [];
    const earlier = starts.findLast((start) => start < this.step) ?? 0;
    this.seek(direction < 0 ? earlier : (starts.find((start) => start > this.step) ?? Infinity));
  }

  tableBy(direction, play = this.playing) {
    const table = this.indexes[this.indexes.indexOf(this.table) + direction];
    if (table !== undefined) this.open({ table, play });
  }

  toggle() {
    if (!this.frames) return;
    this.playing = !this.playing;
    const restart = this.playing && this.#atEnd && this.table === this.indexes.at(-1);
    this.#show(restart ? 0 : this.step);
  }

  setView(view) {
    this.view = view;
    this.#show(this.step);
  }

  nextView() {
    if (!this.frames) return;
    const all = views(this.replay.spec);
    this.setView(all[(all.indexOf(this.view) + 1) % all.length]);
  }

  setSpeed(speed) {
    this.speed = speed;
    this.#show(this.step);
  }

  speedBy(steps) {
    this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)]);
  }

  fullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) this.element.requestFullscreen();
    this.controls.play.focus({ preventScroll: true }); // so that the space bar plays
  }

  link() {
    return this.frames ? linkTo(this) : location.href;
  }

  get #atEnd() {
    return this.step === this.frames.length - 1;
  }

  #load(index, replay) {
    if (replay === this.replay) return;
    this.frames = toFrames(replay.spec, replay.events);
    this.dealStarts = this.frames.flatMap((frame, step) => (frame.events[0]?.kind === "deal" ? step : []));
    this.table = index;
    this.replay = replay;
    this.panel.setTable(replay.spec, replay.names);
    this.controls.load(this.frames, this.dealStarts, this.panel.narrator.names);
  }

  #show(step, animate = false) {
    if (!this.frames) return;
    clearTimeout(this.timer);
    this.step = clamp(step, 0, this.frames.length - 1);
    if (this.#atEnd && this.table === this.indexes.at(-1)) this.playing = false;
    // A screen reader could not keep up with play.
    this.panel.caption.setAttribute("aria-live", this.playing ? "off" : "polite");
    this.panel.show(this.frames, this.step, this.view, { animate: animate && this.speed <= 2 });
    this.controls.show({ ...this, dealStart: this.dealStarts.findLast((start) => start <= this.step) });
    this.result.replaceChildren(...(this.#atEnd ? this.#resultContent() : []));
    saveUrlState(this);
    if (!this.playing) return;
    if (this.#atEnd) this.timer = setTimeout(() => this.tableBy(1), BETWEEN_TABLES_MS / this.speed);
    else
      this.timer = setTimeout(
        () => this.#show(this.step + 1, true),
        frameDuration(this.frames[this.step]) / this.speed,
      );
  }

  #resultContent() {
    const { scores, note } = this.replay;
    const more = this.table !== this.indexes.at(-1);
    return [
      scores && this.panel.scoreboard(scores),
      note && el("p", {}, note),
      more && textButton(`Next ${this.noun}`, () => this.tableBy(1)),
    ].filter(Boolean);
  }

  #showError(index, error, retry) {
    this.#show(this.step);
    const message = el(
      "p",
      { class: "viewer-error" },
      `Could not open ${this.noun} ${index}: ${error.message}.`,
    );
    this.result.replaceChildren(message, textButton("Try again", retry));
  }
}

function views(spec) {
  return ["all", "spectator", ...Array(spec.seats).keys()];
}

/** All cards, unless no seat has any of its own, as in Klondike, where hidden cards stay face down. */
function defaultView(spec) {
  return spec.zones.some(({ audience }) => audience !== 0 && audience !== EVERYBODY) ? "all" : "spectator";
}
