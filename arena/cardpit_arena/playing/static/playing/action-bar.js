// The bar under the table: a prompt, a button for each move that is ready, and sliders for amounts.

import { el, options, textButton } from "../viewer/dom.js";
import { renderPhrase } from "../viewer/move-list.js";
import { amountForm, amountsOf } from "./amount-form.js";
import { verbOf } from "./move-selection.js";

const MIN_BUTTONS_FOR_GRID = 6; // this many buttons of one verb get a row of their own, under its name
const CONFIRM_RESIGN = "Really resign?";
const NUMBER_WORDS = ["no", "one", "two", "three", "four"];

export class ActionBar {
  /** `zones` and `facts` are what `seat` sees, `help` has each verb's rule, and `play` makes a move. */
  constructor({ selection, ranges, seat, zones, facts, narrator, help, play, clear }) {
    Object.assign(this, { selection, ranges, seat, zones, facts, narrator, help, play, clear });
  }

  prompt() {
    const { unfinished, selected, ready } = this.selection;
    if (!unfinished.length) {
      if (!selected.length) return "Your move.";
      return ready.length > 1 ? "Choose one of these moves." : "Confirm your move.";
    }
    const verbs = [...new Set(unfinished.map((legal) => verbOf(legal).replaceAll("_", " ")))];
    const missingCounts = new Set(unfinished.map((legal) => legal.cards.length - selected.length));
    const [count] = missingCounts;
    const more = selected.length ? " more" : "";
    let cards = `${NUMBER_WORDS[count] ?? count}${more} card${count === 1 ? "" : "s"}`;
    if (missingCounts.size > 1) cards = `any${more} cards`;
    else if (count === 1 && !more) cards = "a card";
    const list = new Intl.ListFormat("en", { type: "disjunction" }).format(verbs);
    return `${selected.length ? "" : "Your move. "}Choose ${cards} to ${list}.`;
  }

  buttons() {
    const groups = Map.groupBy(this.selection.buttons, verbOf);
    const parts = [...groups].map(([verb, legalMoves]) => {
      const amounts = amountsOf(legalMoves, this.ranges[verb]);
      if (amounts) return amountForm(amounts, this);
      return legalMoves.length >= MIN_BUTTONS_FOR_GRID
        ? this.#grid(legalMoves)
        : legalMoves.map((legal) => this.#button(legal));
    });
    const cancel = this.selection.selected.length > 0 && textButton("Cancel", this.clear);
    return el("div", { class: "moves" }, parts, cancel);
  }

  /** Every legal move in one menu, as an alternative to clicking cards. */
  menu() {
    const moves = this.selection.legalMoves.map(({ move }) => [move, move]);
    const select = el("select", { "aria-label": "Every legal move" }, options(moves));
    return el(
      "div",
      { class: "every-move" },
      select,
      textButton("Make this move", () => this.play(select.value)),
    );
  }

  #phrase({ move, cards }) {
    const [pick] = cards[0] ?? [];
    const phrase = this.narrator.move(move, pick ? this.zones[pick.zone].slice(pick.index) : []);
    const { current_bet: toMatch, bets, stacks } = this.facts;
    if (move === "call" && toMatch)
      phrase.push(String(Math.min(toMatch - bets[this.seat], stacks[this.seat])));
    return phrase;
  }

  #button(legal, phrase = this.#phrase(legal)) {
    const button = textButton(renderPhrase(phrase), () => {
      // Resign is next to the commonest move and cannot be undone, so it asks first.
      if (legal.move === "resign" && button.textContent !== CONFIRM_RESIGN)
        button.textContent = CONFIRM_RESIGN;
      else this.play(legal.move);
    });
    button.title = this.help[verbOf(legal)];
    button.dataset.move = legal.move;
    button.classList.toggle("primary", legal.cards.length > 0);
    return button;
  }

  #grid(legalMoves) {
    const [name] = this.#phrase(legalMoves[0]);
    const buttons = legalMoves.map((legal) => this.#button(legal, this.#phrase(legal).slice(1)));
    // Bids line up by suit, as in a bidding box. The last ones are always legal, so count from there.
    const strains = legalMoves.flatMap(({ move }) => move.match(/ \d+(nt|[cdhs])$/)?.[1] ?? []);
    const isBiddingBox = strains.length > 0;
    const gaps = Array.from({ length: isBiddingBox ? (5 - (strains.length % 5)) % 5 : 0 }, () => el("span"));
    const named = buttons.filter((_, index) => isBiddingBox && !/ \d/.test(legalMoves[index].move));
    const rest = buttons.filter((button) => !named.includes(button));
    return el(
      "div",
      { class: "choices", role: "group", "aria-label": name },
      el("span", { "aria-hidden": "true" }, name),
      el("div", { class: isBiddingBox ? "bids" : null }, gaps, rest),
      named,
    );
  }
}
