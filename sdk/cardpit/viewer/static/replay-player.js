// The replay: which table is open, which moment of it is shown, to whom, and how fast it moves.

import { Controls, SPEEDS, textButton } from "./replay-controls.js";
import { el } from "./dom.js";
import { cut, lingerOf } from "./frames.js";
import { keepMoment, linkTo, onNewMoment, readMoment } from "./url-state.js";
import { EVERYBODY } from "./zones.js";
import { Screen } from "./game-panel.js";

const BETWEEN_TABLES_MS = 4000;

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class Replay {
  frames = null; // until a table has opened
  step = 0;
  speed = 1;
  playing = false;

  /** `reelAt(index)` promises one table's reel, with its stage. */
  constructor(element, programme, reelAt) {
    this.element = element;
    this.noun = programme.noun;
    this.reelAt = reelAt;
    this.indexes = programme.tables.flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, n) => first + n),
    );
    this.screen = new Screen(element, { onChoose: (step) => this.seek(step) });
    this.controls = new Controls(this, programme, this.indexes);
    this.ending = el("div", { class: "viewer-ending", role: "status" });
    this.screen.below.append(this.controls.transport);
    this.screen.side.prepend(this.controls.choosers, this.ending);
    this.screen.side.append(...this.controls.extras.filter(Boolean));
    onNewMoment((moment) => this.open(moment));
    this.open(readMoment());
  }

  async open({ table = this.table ?? this.indexes[0], step = 0, view = this.view, play = false }) {
    clearTimeout(this.timer);
    this.playing = false;
    const index = this.indexes.includes(table) ? table : (this.table ?? this.indexes[0]);
    const request = (this.request = {});
    try {
      const reel = index === this.table ? this.reel : await this.reelAt(index);
      if (request !== this.request) return;
      this.#load(index, reel);
    } catch (why) {
      if (request === this.request) this.#fail(index, why, () => this.open({ table, step, view, play }));
      return;
    }
    const { stage } = this.reel;
    this.view = views(stage).includes(view) ? view : usualView(stage);
    this.seek(step);
    if (index !== table)
      this.ending.replaceChildren(`There is no ${this.noun} ${table}, so this is ${this.noun} ${index}.`);
    if (play) this.toggle();
  }

  seek(step, animate = false) {
    this.playing = false;
    this.#show(step, animate);
  }

  stepBy(steps) {
    this.seek(this.step + steps, steps === 1);
  }

  /** Backwards goes first to the start of this deal, as a music player does with a track. */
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
    const again = this.playing && this.#atEnd && this.table === this.indexes.at(-1);
    this.#show(again ? 0 : this.step);
  }

  setView(view) {
    this.view = view;
    this.#show(this.step);
  }

  nextView() {
    if (!this.frames) return;
    const all = views(this.reel.stage);
    this.setView(all[(all.indexOf(this.view) + 1) % all.length]);
  }

  setSpeed(speed) {
    this.speed = speed;
    this.#show(this.step);
  }

  speedBy(notches) {
    this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + notches, 0, SPEEDS.length - 1)]);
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

  #load(index, reel) {
    if (reel === this.reel) return;
    this.frames = cut(reel.stage, reel.events);
    this.dealStarts = this.frames.flatMap((frame, step) => (frame.events[0]?.kind === "deal" ? step : []));
    this.table = index;
    this.reel = reel;
    this.screen.seat(reel.stage, reel.names);
    this.controls.load(this.frames, this.dealStarts, this.screen.narrator.names);
  }

  #show(step, animate = false) {
    if (!this.frames) return;
    clearTimeout(this.timer);
    this.step = clamp(step, 0, this.frames.length - 1);
    if (this.#atEnd && this.table === this.indexes.at(-1)) this.playing = false;
    // A screen reader could not keep up with play.
    this.screen.caption.setAttribute("aria-live", this.playing ? "off" : "polite");
    this.screen.show(this.frames, this.step, this.view, { animate: animate && this.speed <= 2 });
    this.controls.show({ ...this, dealStart: this.dealStarts.findLast((start) => start <= this.step) });
    this.ending.replaceChildren(...(this.#atEnd ? this.#outcome() : []));
    keepMoment(this);
    if (!this.playing) return;
    if (this.#atEnd) this.timer = setTimeout(() => this.tableBy(1), BETWEEN_TABLES_MS / this.speed);
    else
      this.timer = setTimeout(
        () => this.#show(this.step + 1, true),
        lingerOf(this.frames[this.step]) / this.speed,
      );
  }

  #outcome() {
    const { scores, note } = this.reel;
    const more = this.table !== this.indexes.at(-1);
    return [
      scores && this.screen.scoreboard(scores),
      note && el("p", {}, note),
      more && textButton(`Next ${this.noun}`, () => this.tableBy(1)),
    ].filter(Boolean);
  }

  #fail(index, why, retry) {
    this.#show(this.step);
    const message = el(
      "p",
      { class: "viewer-trouble" },
      `Could not open ${this.noun} ${index}: ${why.message}.`,
    );
    this.ending.replaceChildren(message, textButton("Try again", retry));
  }
}

function views(stage) {
  return ["all", "spectator", ...Array(stage.seats).keys()];
}

/** Where no seat has cards of its own, as in Klondike, showing all would only spoil the picture. */
function usualView(stage) {
  return stage.zones.some(({ audience }) => audience !== 0 && audience !== EVERYBODY) ? "all" : "spectator";
}
