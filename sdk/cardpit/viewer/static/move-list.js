// The list of moves beside a table, and the sentences that it is made of.

import { el } from "./dom.js";
import { cardChip, suitChip } from "./table/art/cards.js";

const PAGE = 200; // frames; a long table has too many for one list

/** A phrase from words.js as nodes, with spaces between its parts. */
export function written(phrase) {
  const node = (part) => {
    if (part.card) return cardChip(part.card);
    if (part.suit) return suitChip(part.suit, part.level);
    return part.name ? el("bdi", {}, part.name) : part;
  };
  return phrase.flatMap((part, index) => (index ? [" ", node(part)] : [node(part)]));
}

export function sentences(lines, names) {
  return lines.map(({ kind, seat, phrase }) => {
    const who = seat === undefined ? [] : [el("bdi", { class: "who" }, names[seat]), " "];
    const style = kind === "move" || kind === "deal" ? kind : "outcome";
    return el("span", { class: `line line-${style}` }, who, written(phrase), " ");
  });
}

export class MoveList {
  #rows = new Map();
  #listing = [];
  #frames = null;
  #settled = 0; // the rows of earlier frames will not change

  /** With `onChoose`, each row is a button that leads to its frame. */
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.list = el("ol", { class: "viewer-rows", tabindex: onChoose ? null : 0, "aria-label": "Moves" });
    this.element = el("section", { class: "viewer-log" }, el("h2", {}, "Moves"), this.list);
    new ResizeObserver(() => this.#reveal()).observe(this.list);
  }

  /** Lists the frames round `step`, and marks that one. */
  show(frames, step, narrator, viewer) {
    const first = Math.max(0, (Math.floor(step / PAGE) - 0.5) * PAGE);
    const last = Math.min(frames.length, first + 2 * PAGE);
    const focused = this.list.contains(document.activeElement);
    // With the same narrator it is the same table, to which frames can only have been added.
    const listing = [first, narrator, viewer];
    if (listing.some((part, index) => part !== this.#listing[index])) {
      [this.#listing, this.#frames, this.#settled] = [listing, null, first];
      this.#rows.clear();
      this.list.replaceChildren();
    }
    if (frames !== this.#frames) {
      for (let index = this.#settled; index < last; index += 1)
        this.#write(index, narrator.tell(frames[index].events, viewer), narrator.names);
      [this.#frames, this.#settled] = [frames, Math.max(first, last - 1)];
    }
    this.#mark(step, focused);
  }

  #write(index, lines, names) {
    if (!lines.length) return;
    const row = this.#row(index, sentences(lines, names));
    if (this.#rows.has(index)) this.#rows.get(index).replaceWith(row);
    else this.list.append(el("li", {}, row));
    this.#rows.set(index, row);
  }

  #row(index, content) {
    if (!this.onChoose) return el("div", { class: "viewer-row" }, content);
    const onclick = () => this.onChoose(index);
    return el("button", { class: "viewer-row", type: "button", tabindex: -1, onclick }, content);
  }

  #mark(step, focused) {
    const row = this.#rows.get([...this.#rows.keys()].findLast((index) => index <= step));
    const before = this.list.querySelector("[aria-current]");
    before?.removeAttribute("aria-current");
    row?.setAttribute("aria-current", "step");
    if (!row) return;
    if (this.onChoose) {
      // The list is one stop for the Tab key, at its current row.
      before?.setAttribute("tabindex", -1);
      row.setAttribute("tabindex", 0);
      if (focused) row.focus({ preventScroll: true });
    }
    this.#reveal();
  }

  /** Not by scrollIntoView, which would move the page as well. */
  #reveal() {
    const { list } = this;
    const row = list.querySelector("[aria-current]");
    if (!row) return;
    const top = row.offsetTop - list.scrollTop;
    if (top < 0 || top + 2 * row.offsetHeight > list.clientHeight) {
      list.scrollTop = row.offsetTop - list.clientHeight / 3;
    }
  }
}
