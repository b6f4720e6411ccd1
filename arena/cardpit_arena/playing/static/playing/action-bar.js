// The bar under the table: a prompt, a button for each move that is ready, and sliders for amounts.

import { textButton } from "../viewer/replay-controls.js";
import { el, options } from "../viewer/dom.js";
import { written } from "../viewer/move-list.js";
import { verbOf } from "./move-selection.js";
import { stakeForm, stakesOf } from "./amount-form.js";

const MANY = 6; // so many buttons of one verb get a row of their own, under its name
const SURE = "Really resign?";
const COUNTS = ["no", "one", "two", "three", "four"];

export class Actions {
  /** `zones` and `facts` are what `seat` sees, `help` has each verb's rule, and `play` makes a move. */
  constructor({ choosing, ranges, seat, zones, facts, narrator, help, play, clear }) {
    Object.assign(this, { choosing, ranges, seat, zones, facts, narrator, help, play, clear });
  }

  prompt() {
    const { unfinished, selected, ready } = this.choosing;
    if (!unfinished.length) {
      if (!selected.length) return "Your move.";
      return ready.length > 1 ? "Choose one of these moves." : "Confirm your move.";
    }
    const verbs = [...new Set(unfinished.map((offer) => verbOf(offer).replaceAll("_", " ")))];
    const lacking = new Set(unfinished.map((offer) => offer.cards.length - selected.length));
    const [count] = lacking;
    const more = selected.length ? " more" : "";
    let cards = `${COUNTS[count] ?? count}${more} card${count === 1 ? "" : "s"}`;
    if (lacking.size > 1) cards = `any${more} cards`;
    else if (count === 1 && !more) cards = "a card";
    const list = new Intl.ListFormat("en", { type: "disjunction" }).format(verbs);
    return `${selected.length ? "" : "Your move. "}Choose ${cards} to ${list}.`;
  }

  buttons() {
    const groups = Map.groupBy(this.choosing.buttons, verbOf);
    const parts = [...groups].map(([verb, offers]) => {
      const stakes = stakesOf(offers, this.ranges[verb]);
      if (stakes) return stakeForm(stakes, this);
      return offers.length >= MANY ? this.#grid(verb, offers) : offers.map((offer) => this.#button(offer));
    });
    const cancel = this.choosing.selected.length > 0 && textButton("Cancel", this.clear);
    return el("div", { class: "moves" }, parts, cancel);
  }

  /** Every legal move in one menu, for whoever would rather not point at cards. */
  menu() {
    const moves = this.choosing.offers.map(({ move }) => [move, move]);
    const select = el("select", { "aria-label": "Every legal move" }, options(moves));
    return el(
      "div",
      { class: "every-move" },
      select,
      textButton("Make this move", () => this.play(select.value)),
    );
  }

  #phrase({ move, cards }) {
    const [spot] = cards[0] ?? [];
    const phrase = this.narrator.move(move, spot ? this.zones[spot.zone].slice(spot.index) : []);
    const { current_bet: toMatch, bets, stacks } = this.facts;
    if (move === "call" && toMatch)
      phrase.push(String(Math.min(toMatch - bets[this.seat], stacks[this.seat])));
    return phrase;
  }

  #button(offer, phrase = this.#phrase(offer)) {
    const button = textButton(written(phrase), () => {
      // Giving up is a button's width from the commonest move, and there is no undoing it.
      if (offer.move === "resign" && button.textContent !== SURE) button.textContent = SURE;
      else this.play(offer.move);
    });
    button.title = this.help[verbOf(offer)];
    button.dataset.move = offer.move;
    button.classList.toggle("primary", offer.cards.length > 0);
    return button;
  }

  #grid(verb, offers) {
    const [name] = this.#phrase(offers[0]);
    const buttons = offers.map((offer) => this.#button(offer, this.#phrase(offer).slice(1)));
    // Bids line up by suit, as in a bidding box. The last ones are always legal, so count from there.
    const strains = offers.flatMap(({ move }) => move.match(/ \d+(nt|[cdhs])$/)?.[1] ?? []);
    const box = strains.length > 0;
    const gaps = Array.from({ length: box ? (5 - (strains.length % 5)) % 5 : 0 }, () => el("span"));
    const named = buttons.filter((_, index) => box && !/ \d/.test(offers[index].move));
    const rest = buttons.filter((button) => !named.includes(button));
    return el(
      "div",
      { class: "choices", role: "group", "aria-label": name },
      el("span", { "aria-hidden": "true" }, name),
      el("div", { class: box ? "bids" : null }, gaps, rest),
      named,
    );
  }
}
