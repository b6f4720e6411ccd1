// A sheet collects one drawing: where every card goes, and the marks under and over the cards.

import { CARD_HEIGHT, FACE_DOWN } from "./art/cards.js";
import { block, pinned, tagged } from "./elements.js";
import { readout } from "./readouts.js";

export const CAPTION = 19; // the height of a line of small print

export class Sheet {
  seat = null; // whose place is being laid, if anybody's
  cards = [];
  spots = new Map(); // by zone: the box that stands for it
  under = [];
  over = [];
  remarks = []; // what the marks say, for a screen reader
  props = []; // these have something to say to a screen reader

  constructor(scene, state, narrow) {
    const { zones, facts, names, viewpoint, pickable } = state;
    const first = scene.places[viewpoint] ? viewpoint : scene.home;
    Object.assign(this, { scene, narrow, zones, facts, names, pickable, first });
  }

  nameOf(seat) {
    return String(this.names[seat] ?? `Seat ${seat}`);
  }

  isTarget(zone) {
    return this.pickable.some((pick) => pick.zone === zone);
  }

  cardsOf({ zones = [] }) {
    return zones.flatMap((zone) =>
      (this.zones[zone] ?? []).map((face, index) => ({ zone, index, face })),
    );
  }

  /** Later cards lie on earlier ones. `showing` is the part that is left uncovered. */
  card(card, place) {
    this.cards.push({ ...card, ...place, h: place.w * CARD_HEIGHT });
  }

  spot(piece, box, outlined) {
    for (const zone of piece.zones) this.spots.set(zone, box);
    if (outlined) this.outline(box, piece.slot);
  }

  outline(box, sign = "") {
    const slot = pinned(block("ct-slot", sign), box);
    slot.style.fontSize = `${box.w * (sign.length > 2 ? 0.21 : 0.46)}px`;
    this.under.push(slot);
  }

  caption(text, box) {
    this.under.push(pinned(block("ct-caption", tagged("bdi", "", text)), box));
  }

  /** A marked-off part of the felt. Gives the room inside it. */
  tray({ label, team, readout: hint }, box) {
    const title = team?.map((seat) => this.nameOf(seat)).join(" & ") ?? label;
    this.under.push(pinned(block("ct-tray"), box));
    const heading = block(
      "ct-caption ct-title",
      tagged("bdi", "", title),
      (hint && readout(hint, this)) ?? "",
    );
    this.prop(heading, { x: box.x + 8, y: box.y + 4, w: box.w - 16, h: 20 });
    return { x: box.x + 6, y: box.y + 24, w: box.w - 12, h: box.h - 29 };
  }

  count(text, { x, y, w }, className = "") {
    this.over.push(
      pinned(block(`ct-count ${className}`, tagged("span", "", String(text))), {
        x: x + w - 75,
        y: y - 6,
        w: 80,
        h: 20,
      }),
    );
  }

  /** On a card's back, the number by which moves name its place. */
  number(at, box) {
    this.over.push(pinned(block("ct-count ct-number", tagged("span", "", String(at))), box));
  }

  /** What the face-up cards are worth, for a piece that says how to count them. */
  total({ points, soft, modulo = Infinity }, cards, box, suffix = "") {
    const ranks = cards.filter(({ face }) => face !== FACE_DOWN).map(({ face }) => face[0]);
    if (!points || !ranks.length) return;
    const hard = ranks.reduce((sum, rank) => sum + (points[rank] ?? 0), 0) % modulo;
    const worth = (ranks.includes("A") && hard + 10 <= soft ? hard + 10 : hard) + suffix;
    this.count(worth, box, "ct-total");
    this.remarks.push([cards[0].zone, `total ${worth}`]);
  }

  prop(element, box) {
    this.props.push(pinned(element, box));
  }
}
