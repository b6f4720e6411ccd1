// Narrows the legal moves down to one, as cards and zones are pointed at. It draws nothing.
// The server's offers say which `cards` each move needs and which `target` it may be aimed at.

const same = (one, other) => one.zone === other.zone && one.index === other.index;
const among = (spots, spot) => spots.some((other) => same(other, spot));
const aimsAt = ({ target }, spot) =>
  target?.zone === spot.zone && (target.index ?? spot.index) === spot.index;

export const verbOf = (offer) => offer.move.split(" ")[0];

export class Choosing {
  selected = [];
  target = null;

  constructor(offers) {
    this.offers = offers;
  }

  /** The moves that have all their cards, and want only a button or a target. */
  get ready() {
    const complete = this.#open.filter((offer) => offer.cards.length === this.selected.length);
    return this.target ? complete.filter((offer) => aimsAt(offer, this.target)) : complete;
  }

  /** The moves to put on buttons: those that are ready, and those of other verbs that need no card. */
  get buttons() {
    const begun = new Set(this.#open.map(verbOf));
    const cardless = this.offers.filter((offer) => !offer.cards.length && !begun.has(verbOf(offer)));
    return [...this.ready, ...cardless];
  }

  /** The moves that still lack a card. */
  get unfinished() {
    return this.#open.filter((offer) => offer.cards.length > this.selected.length);
  }

  get pickable() {
    const targets = this.ready.flatMap((offer) => offer.target ?? []);
    const spots = [...this.selected, ...this.#nextCards, ...targets, ...this.#otherCards];
    return [...new Map(spots.map((spot) => [`${spot.zone} ${spot.index}`, spot])).values()];
  }

  clear() {
    this.selected = [];
    this.target = null;
  }

  /** Returns the move, once there is no doubt which is meant. */
  pick({ zone, index }) {
    const spot = { zone, index };
    const aimed = this.ready.filter((offer) => aimsAt(offer, spot));
    this.target = null;
    if (among(this.selected, spot)) {
      this.selected = this.selected.filter((other) => !same(other, spot));
      return null;
    }
    if (among(this.#nextCards, spot)) {
      this.selected.push(spot);
    } else if (aimed.length) {
      if (aimed.length === 1) return aimed[0].move;
      if (this.selected.length) this.target = spot;
      return null;
    } else if (among(this.#otherCards, spot)) {
      this.selected = [spot];
    } else {
      return null;
    }
    const [only, ...others] = this.#open;
    return !others.length && !only.confirm && this.ready.length ? only.move : null;
  }

  get #open() {
    return this.offers.filter((offer) => lacking(offer, this.selected));
  }

  get #nextCards() {
    return this.#open.flatMap((offer) => lacking(offer, this.selected).flat());
  }

  /** A change of mind: with one card selected, another of the same zone takes its place. */
  get #otherCards() {
    if (this.selected.length !== 1) return [];
    return this.offers
      .flatMap((offer) => offer.cards.flat())
      .filter((spot) => spot.zone === this.selected[0].zone);
  }
}

/** The cards that an offer needs besides these, or null if it has no use for one of them. */
function lacking(offer, selected) {
  const needed = [...offer.cards];
  for (const spot of selected) {
    const place = needed.findIndex((spots) => among(spots, spot));
    if (place < 0) return null;
    needed.splice(place, 1);
  }
  return needed;
}
