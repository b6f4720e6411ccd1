// A game against the house bots: shows what has happened at a watchable pace, then asks for a move.

import { textButton } from "../viewer/replay-controls.js";
import { el, labelled, options } from "../viewer/dom.js";
import { cut, lingerOf } from "../viewer/frames.js";
import { facesOf } from "../viewer/zones.js";
import { Screen } from "../viewer/game-panel.js";
import { Actions } from "./action-bar.js";
import { Choosing } from "./move-selection.js";
import { Line } from "./client.js";
import { PACES, Pace } from "./move-timer.js";

class Play {
  events = [];
  choosing = null; // unless a move is wanted

  constructor(element, { stage, seat, names, help, news }) {
    Object.assign(this, { element, stage, seat, help });
    this.again = document.getElementById("again");
    this.line = new Line(element.dataset.source, this.again.elements.csrfmiddlewaretoken.value);
    this.pace = new Pace();
    this.screen = new Screen(element, { onPick: (spot) => this.pick(spot) });
    this.screen.seat(stage, names);
    this.prompt = el("p", { class: "prompt", role: "status", tabindex: -1 });
    this.bar = el("div");
    this.screen.side.before(
      el("section", { class: "turn", "aria-label": "Your move" }, this.prompt, this.bar),
    );
    this.screen.side.append(this.#settings());
    element.addEventListener("click", (event) => this.#guardClick(event), { capture: true });
    addEventListener("keydown", (event) => event.key === "Escape" && this.clear());
    this.hear(news, { live: news.turn === 0 });
    // On a phone, the table and its buttons need the room that the page's heading takes.
    if (this.bar.getBoundingClientRect().bottom > innerHeight) element.scrollIntoView();
  }

  /** Plays out the news, unless it is the past of a game that has just been reloaded. */
  async hear(news, { live = true } = {}) {
    this.news = news;
    this.events = [...this.events.slice(0, news.since), ...news.events];
    this.frames = cut(this.stage, this.events);
    const last = this.frames.length - 1;
    const first = this.frames.findIndex((frame) => frame.end > news.since);
    this.pace.begin();
    if (live && first >= 0 && first < last) {
      this.#offer(
        "",
        textButton("Skip ahead", () => this.pace.skip()),
      );
      for (let step = first; step < last && !this.pace.skipping; step += 1) {
        this.screen.show(this.frames.slice(0, step + 1), step, this.seat, { animate: step > 0 });
        await this.pace.wait(lingerOf(this.frames[step]));
      }
    }
    if (news.offers.length) this.choosing = new Choosing(news.offers);
    this.screen.show(this.frames, last, this.seat, {
      ...this.#pointing(),
      animate: live && last > 0 && !this.pace.skipping,
    });
    if (news.scores) return this.#finish(news.scores);
    if (this.choosing && !(this.#forced && this.auto.checked)) return this.#ask();
    this.choosing = null;
    this.#offer("");
    if (!this.pace.skipping || this.#forced) await this.pace.wait(lingerOf(this.frames[last]) / 2);
    return this.#send(news.offers[0]?.move);
  }

  pick(spot) {
    if (!this.choosing) return;
    const move = this.choosing.pick(spot);
    if (move) this.play(move);
    else this.#redraw();
  }

  clear() {
    if (!this.choosing?.selected.length) return;
    this.choosing.clear();
    this.#redraw();
  }

  play(move) {
    if (!this.choosing) return;
    this.choosing = null;
    this.justMoved = true;
    this.#draw();
    this.#send(move);
  }

  #send(move) {
    this.#offer("");
    const sent = this.line.send({ turn: this.news.turn, since: this.events.length, move });
    sent.then(
      (news) => this.hear(news),
      (why) => this.#complain(why, move),
    );
  }

  #complain(why, move) {
    const [text, remedy] = why.lasting
      ? ["Reload", () => location.reload()]
      : ["Try again", () => this.#send(move)];
    this.#offer(el("span", { class: "viewer-trouble" }, why.message), textButton(text, remedy));
  }

  /** The answer may come between the halves of a double click. The second must not make a move. */
  #guardClick(event) {
    if (event.detail === 2 && this.justMoved) {
      event.stopPropagation();
      event.preventDefault();
    }
    this.justMoved = false;
  }

  get #forced() {
    return this.news.offers.length === 1 && !Object.keys(this.news.ranges).length;
  }

  #ask() {
    const { choosing, help } = this;
    const actions = new Actions({
      choosing,
      help,
      ranges: this.news.ranges,
      zones: facesOf(this.frames.at(-1).zones, this.seat),
      facts: this.frames.at(-1).facts,
      seat: this.seat,
      narrator: this.screen.narrator,
      play: (move) => this.play(move),
      clear: () => this.clear(),
    });
    this.#offer(actions.prompt(), actions.buttons());
    this.menu.replaceChildren(actions.menu());
    this.element.dataset.asking = this.news.turn;
  }

  /** Replaces the bar. The keyboard's focus is kept from falling back to the top of the page. */
  #offer(prompt, ...controls) {
    const focused = [this.bar, this.menu].some((part) => part.contains(document.activeElement));
    delete this.element.dataset.asking;
    this.prompt.replaceChildren(prompt);
    this.bar.replaceChildren(...controls);
    this.menu.replaceChildren("It is not your move.");
    if (focused) this.prompt.focus({ preventScroll: true });
  }

  #redraw() {
    this.#draw();
    this.#ask();
  }

  #draw() {
    const { zones, facts, said } = this.frames.at(-1);
    this.screen.draw({ zones: facesOf(zones, this.seat), facts, said }, this.seat, this.#pointing());
  }

  #pointing() {
    const { pickable, selected } = this.choosing ?? {};
    return { pickable, selected, picked: this.news.picked };
  }

  #finish(scores) {
    this.again.hidden = false;
    const ending = el("div", { class: "viewer-ending" }, this.screen.scoreboard(scores), this.again);
    this.#offer(`The game is over. ${this.#verdict(scores)}`, ending);
  }

  #verdict(scores) {
    if (scores.length === 1) return this.frames.at(-1).facts.won ? "It came out!" : "";
    const { teams } = this.stage.scene;
    const rivals = scores.filter((_, seat) => (teams ? seat === (this.seat + 1) % 2 : seat !== this.seat));
    const better = rivals.filter((score) => score > scores[this.seat]).length;
    if (!better) return rivals.includes(scores[this.seat]) ? "You tie for first place." : "You win!";
    return rivals.length === 1 ? "You lose." : `You take place ${better + 1} of ${scores.length}.`;
  }

  #settings() {
    const pace = el(
      "select",
      { onchange: () => this.pace.choose(pace.value) },
      options(Object.keys(PACES).map((name) => [name, name])),
    );
    pace.value = this.pace.name;
    const playForced = () => this.auto.checked && this.#forced && this.play(this.news.offers[0].move);
    this.auto = el("input", { type: "checkbox", onchange: playForced });
    this.menu = el("div");
    return el(
      "div",
      { class: "settings" },
      labelled("Pace", pace),
      el("label", { class: "viewer-field" }, this.auto, "Make my move when there is only one"),
      el("details", {}, el("summary", {}, "List every legal move"), this.menu),
    );
  }
}

new Play(document.getElementById("viewer"), JSON.parse(document.getElementById("viewer-data").textContent));
