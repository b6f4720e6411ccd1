// Cuts a table's events into frames: the moments that a watcher should see.
// One move can end a trick, a deal and start the next, so it may take several frames.

import { EVERYBODY, HIDDEN, cardsOf, emptyZones, follow } from "./zones.js";

const BEAT_MS = 800;

/**
 * Each frame has its `events`, the `zones` and `facts` after them, the number of its `deal`,
 * the moves still `said` aloud, and in `end` how many of the table's events have passed.
 */
export function cut(stage, events) {
  const cutter = new Cutter(stage);
  events.forEach((event, index) => cutter.add(event, index + 1));
  return cutter.frames;
}

/** How long a frame stays up at normal speed. An outcome needs longer than a move. */
export function lingerOf(frame) {
  const kinds = new Set(frame.events.map((event) => event.kind));
  if (kinds.has("score")) return 3 * BEAT_MS;
  if (kinds.size === 1 && kinds.has("cards")) return 0.7 * BEAT_MS;
  const slow = ["deal", "expose", "show", "flip"].some((kind) => kinds.has(kind));
  return slow ? 1.6 * BEAT_MS : BEAT_MS;
}

class Cutter {
  frames = [];

  constructor(stage) {
    this.stage = stage;
    this.#open({ zones: emptyZones(stage), facts: {}, deal: 0, said: [] });
    this.stepStart = 0;
  }

  add(event, end) {
    if (event.kind === "facts") this.#endStep(event.facts);
    else this.#play(event);
    this.frame.end = end;
  }

  #open({ zones, facts, deal, said }) {
    this.frame = { events: [], zones, facts, deal, said, end: 0 };
    this.frames.push(this.frame);
    this.settled = false; // whether its step has ended
    this.unseen = []; // cards that have just arrived or been turned up, each with its zone
    this.revealed = new Set(); // zones on which a card has just come to light
  }

  #play(event) {
    if (this.frame.events.length && this.#needsNewFrame(event)) this.#open(this.frame);
    const { frame } = this;
    if (event.kind === "move") this.stepStart = this.frames.length - 1;
    if (this.#reveals(event)) this.revealed.add(event.target);
    const zone = event.target ?? event.source;
    if (event.kind !== "show") this.unseen.push(...cardsOf(event).map((face) => ({ zone, face })));
    if (event.kind === "deal") frame.deal = event.amount;
    frame.events.push(event);
    frame.zones = follow(frame.zones, event, this.stage);
    // Bids and bets stand until cards move.
    if (event.kind === "cards" || event.kind === "deal") {
      frame.said = frame.said.filter((move) => frame.events.includes(move));
    } else if (event.kind === "move") {
      frame.said = [...frame.said.filter((move) => move.seat !== event.seat), event];
    }
  }

  #needsNewFrame(event) {
    const { events, facts } = this.frame;
    switch (event.kind) {
      case "deal":
        return true;
      case "move": {
        // A frame of private moves alone would be an empty pause for everybody else.
        if (events.every((earlier) => "audience" in earlier)) return false;
        const answersSameTick = (earlier) => earlier.kind === "move" && earlier.seat < event.seat;
        return !(facts.tick && !this.settled && events.every(answersSameTick));
      }
      case "cover":
        return this.unseen.some(({ zone }) => zone === event.source);
      case "cards": {
        const buries = this.#reveals(event) && this.revealed.has(event.target);
        const leaving = cardsOf(event).filter((face) => face !== HIDDEN);
        const fleeting = this.unseen.some(
          ({ zone, face }) => zone === event.source && leaving.includes(face),
        );
        return fleeting || (buries && events[0].kind !== "deal");
      }
      default:
        return false;
    }
  }

  #reveals({ kind, source, target, how }) {
    if (kind !== "cards" || how === "down") return false;
    const { zones } = this.frame;
    // A player lays several cards from a hand at once, but turns those of a pile one by one.
    return (
      zones[target].audience === EVERYBODY && zones[source].audience !== EVERYBODY && !zones[source].sorted
    );
  }

  /** Facts are stored once a step. Its earlier frames keep the old ones, up to a new deal. */
  #endStep(changes) {
    const facts = { ...this.frame.facts, ...changes };
    const first = !Object.keys(this.frame.facts).length;
    const step = this.frames.slice(this.stepStart);
    const dealt = step.findLastIndex((frame) => frame.events[0]?.kind === "deal");
    step.forEach((frame, index) => {
      const current = first || (dealt >= 0 && index >= dealt);
      frame.facts = { ...(current ? facts : frame.facts), asked: [] };
    });
    this.frame.facts = facts;
    this.settled = true;
  }
}
