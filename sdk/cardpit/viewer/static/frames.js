// Groups a table's events into frames, which the viewer shows one at a time.
// One move can end a trick, end a deal and start the next, so it may take several frames.

import { EVERYBODY, HIDDEN, applyEvent, cardsOf, emptyZones } from "./zones.js";

const FRAME_MS = 800;

/**
 * Returns the frames. Each has its `events`, the `zones` and `facts` after them, the number of its `deal`,
 * the `lastMoves` to show at the seats, and in `end` how many of the table's events have passed.
 */
export function toFrames(spec, events) {
  const builder = new FrameBuilder(spec);
  events.forEach((event, index) => builder.add(event, index + 1));
  return builder.frames;
}

/** How long a frame stays up at normal speed. An outcome needs longer than a move. */
export function frameDuration(frame) {
  const kinds = new Set(frame.events.map((event) => event.kind));
  if (kinds.has("score")) return 3 * FRAME_MS;
  if (kinds.size === 1 && kinds.has("cards")) return 0.7 * FRAME_MS;
  const slow = ["deal", "expose", "show", "flip"].some((kind) => kinds.has(kind));
  return slow ? 1.6 * FRAME_MS : FRAME_MS;
}

class FrameBuilder {
  frames = [];

  constructor(spec) {
    this.spec = spec;
    this.#startFrame({ zones: emptyZones(spec), facts: {}, deal: 0, lastMoves: [] });
    this.stepStart = 0;
  }

  add(event, end) {
    if (event.kind === "facts") this.#endStep(event.facts);
    else this.#addToFrame(event);
    this.frame.end = end;
  }

  #startFrame({ zones, facts, deal, lastMoves }) {
    this.frame = { events: [], zones, facts, deal, lastMoves, end: 0 };
    this.frames.push(this.frame);
    this.stepEnded = false; // whether its step has ended
    this.unseen = []; // cards that have just arrived or been turned up, each with its zone
    this.revealed = new Set(); // zones on which a card has just been revealed
  }

  #addToFrame(event) {
    if (this.frame.events.length && this.#needsNewFrame(event)) this.#startFrame(this.frame);
    const { frame } = this;
    if (event.kind === "move") this.stepStart = this.frames.length - 1;
    if (this.#reveals(event)) this.revealed.add(event.target);
    const zone = event.target ?? event.source;
    if (event.kind !== "show") this.unseen.push(...cardsOf(event).map((face) => ({ zone, face })));
    if (event.kind === "deal") frame.deal = event.amount;
    frame.events.push(event);
    frame.zones = applyEvent(frame.zones, event, this.spec);
    // Bids and bets stay on show until cards move.
    if (event.kind === "cards" || event.kind === "deal") {
      frame.lastMoves = frame.lastMoves.filter((move) => frame.events.includes(move));
    } else if (event.kind === "move") {
      frame.lastMoves = [...frame.lastMoves.filter((move) => move.seat !== event.seat), event];
    }
  }

  /** Whether the event starts a frame: a deal, a new move, or one that would hide cards not yet seen. */
  #needsNewFrame(event) {
    const { events, facts } = this.frame;
    switch (event.kind) {
      case "deal":
        return true;
      case "move": {
        // A frame of private moves alone would be an empty pause for everybody else.
        if (events.every((earlier) => "audience" in earlier)) return false;
        const answersSameTick = (earlier) => earlier.kind === "move" && earlier.seat < event.seat;
        return !(facts.tick && !this.stepEnded && events.every(answersSameTick));
      }
      case "cover":
        return this.unseen.some(({ zone }) => zone === event.source);
      case "cards": {
        const coversRevealed = this.#reveals(event) && this.revealed.has(event.target);
        const leaving = cardsOf(event).filter((face) => face !== HIDDEN);
        const leavesUnseen = this.unseen.some(
          ({ zone, face }) => zone === event.source && leaving.includes(face),
        );
        return leavesUnseen || (coversRevealed && events[0].kind !== "deal");
      }
      default:
        return false;
    }
  }

  /** Whether the event turns a hidden pile's card face up on a public zone. */
  #reveals({ kind, source, target, how }) {
    if (kind !== "cards" || how === "down") return false;
    const { zones } = this.frame;
    // A player lays several cards from a hand at once, but turns those of a pile one by one.
    return (
      zones[target].audience === EVERYBODY && zones[source].audience !== EVERYBODY && !zones[source].sorted
    );
  }

  /**
   * Applies the facts, which are stored once, at the end of a step: a move and all that follows from it. The
   * step's earlier frames keep the old facts, unless they belong to a new deal.
   */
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
    this.stepEnded = true;
  }
}
