// Lies that spread over the middle of the table, most of them with several zones.

import { CARD_HEIGHT, FACE_DOWN } from "../art/cards.js";
import { centredIn, layLine, pileLie, spanOf } from "./piles.js";
import { CAPTION } from "../drawing.js";

/** Piles at fixed spots, given in card widths and card heights: a pyramid, or three peaks. */
export const boardLie = {
  size: ({ spots }) => ({
    w: Math.max(...spots.map(([x]) => x)) * 1.06 + 1,
    h: (Math.max(...spots.map(([, y]) => y)) + 1) * CARD_HEIGHT,
  }),
  lay(piece, box, w, sheet) {
    piece.spots.forEach(([x, y], at) => {
      const spot = {
        x: box.x + x * w * 1.06,
        y: box.y + y * w * CARD_HEIGHT,
        w,
        h: w * CARD_HEIGHT,
      };
      const zone = piece.zones[at];
      pileLie.lay(
        { zones: [zone], quiet: !piece.slots?.[zone], slot: piece.slots?.[zone] },
        spot,
        w,
        sheet,
      );
    });
  },
};

/** One card to a numbered place, in whichever rectangle gives the largest cards. */
export const gridLie = {
  size: () => ({ w: 99, least: 1, h: CARD_HEIGHT, grow: true }),
  lay({ zones }, box, widest, sheet) {
    const shapes = zones.map((_, at) => {
      const [files, rows] = [at + 1, Math.ceil(zones.length / (at + 1))];
      const w = Math.min(widest, box.w / (files * 1.1), box.h / (rows * 1.5));
      return {
        files,
        rows,
        w,
        merit: w * (zones.length % files ? 0.88 : 1) - Math.abs(files - 2 * rows) / 100,
      };
    });
    const { files, rows, w } = shapes.reduce((best, shape) =>
      shape.merit > best.merit ? shape : best,
    );
    const whole = centredIn(box, w * (files * 1.1 - 0.1), w * (rows * 1.5 - 0.1));
    zones.forEach((zone, at) => {
      const spot = {
        x: whole.x + (at % files) * w * 1.1,
        y: whole.y + Math.floor(at / files) * w * 1.5,
        w,
        h: w * CARD_HEIGHT,
      };
      pileLie.lay({ zones: [zone] }, spot, w, sheet);
      if (sheet.zones[zone]?.at(-1) === FACE_DOWN) sheet.number(at, spot);
    });
  },
};

/** Each card before the seat that played it. Between tricks, the last one lingers. */
export const trickLie = {
  size: (_, { scene }) => (scene.seats > 4 ? { w: 4.4, h: 3.7 } : { w: 3.3, h: 2.9 }),
  lay(piece, box, w, sheet) {
    const { seats } = sheet.scene;
    const leader = sheet.facts[piece.leader] ?? 0;
    const players = Array.from({ length: seats }, (_, step) => (leader + step) % seats).filter(
      (seat) => seat !== sheet.facts[piece.absent],
    );
    const centre = centredIn(box, w, w * CARD_HEIGHT);
    const cards = sheet.cardsOf(piece);
    sheet.spot(piece, centre, false);
    const played = cards.map((card, at) => {
      const player = players[at % players.length];
      const angle = (2 * Math.PI * (player - sheet.first)) / seats;
      const [x, y] = [
        centre.x - (Math.sin(angle) * (box.w - w)) / 2,
        centre.y + (Math.cos(angle) * (box.h - centre.h)) / 2,
      ];
      return { ...card, x, y, w, player };
    });
    // Nearer cards lie on farther ones, whichever came first, so that no index is covered.
    for (const card of played.sort((one, other) => one.y - other.y)) sheet.card(card, card);
    // The leader took the last trick, but only if the facts are of this moment: somebody is asked.
    const last =
      cards.length || !sheet.facts.asked?.length
        ? []
        : sheet.cardsOf({ zones: [`${piece.taken}${leader}`] }).slice(-players.length);
    if (last.length) {
      const small = w * 0.66;
      const spot = centredIn(box, small * spanOf(last.length, 0.6), small * CARD_HEIGHT);
      layLine(last, spot, small, small * 0.6, sheet);
      sheet.caption(`Last trick: ${sheet.nameOf(leader)}`, {
        ...box,
        y: spot.y + spot.h + 4,
        h: CAPTION,
      });
    }
  },
};

/** The cards of the second zone lie askew on those of the first, as defences do on attacks. */
export const pairsLie = {
  size: (_, { narrow }) =>
    narrow ? { w: 4.4, h: 3.4, apart: true } : { w: 8.4, least: 6, h: 1.7 },
  lay(piece, box, w, sheet) {
    const [under, over] = piece.zones.map((zone) => sheet.cardsOf({ zones: [zone] }));
    const files = Math.min(Math.max(under.length, 1), sheet.narrow ? 3 : 99);
    const pitch = Math.min(w * 1.5, (box.w - w * 1.32) / Math.max(files - 1, 1));
    const whole = centredIn(
      box,
      w * 1.32 + pitch * (files - 1),
      w * 1.7 * Math.max(1, Math.ceil(under.length / files)),
    );
    sheet.spot(piece, whole, false);
    for (let at = 0; at < Math.max(under.length, over.length); at++) {
      const [x, y] = [whole.x + (at % files) * pitch, whole.y + Math.floor(at / files) * w * 1.7];
      if (under[at]) sheet.card(under[at], { x, y, w });
      if (over[at]) sheet.card(over[at], { x: x + w * 0.34, y: y + w * 0.22, w, tilt: 6 });
    }
  },
};

/** A row for each zone, in which every rank has its own place. */
export const ranksLie = {
  size: ({ zones, ranks }) => ({
    w: spanOf(ranks.length, 1.06),
    least: spanOf(ranks.length, 0.5),
    h: zones.length * 1.46,
  }),
  lay({ zones, ranks, slot }, box, w, sheet) {
    const step = (box.w - w) / (ranks.length - 1);
    zones.forEach((zone, row) => {
      const at = (rank) => ({
        x: box.x + ranks.indexOf(rank) * step,
        y: box.y + row * w * 1.46,
        w,
        h: w * CARD_HEIGHT,
      });
      const cards = sheet.cardsOf({ zones: [zone] });
      if (cards.length) layLine(cards, at(cards[0].face[0]), w, step, sheet);
      else sheet.spot({ zones: [zone], slot }, at(slot), true);
    });
  },
};
