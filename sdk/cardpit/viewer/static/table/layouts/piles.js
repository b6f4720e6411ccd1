// How the cards of one place lie. Each lie has a `size` in card widths (`w` at ease, `least` when
// squeezed, `h`, and whether it can `grow` taller), and can `lay` its cards in the box it is given.

import { CARD_HEIGHT, FACE_DOWN } from "../art/cards.js";

export const INDEX_STRIP = 0.32; // of a card's width must show, for its index to be read
const CASCADE = { down: 0.1, up: 0.33, tightest: 0.27 };

export const spanOf = (count, step) => 1 + Math.max(count - 1, 0) * step;
export const isDown = (card) => card.face === FACE_DOWN;

export function centredIn(box, w, h, gravity = 0.5) {
  return { x: box.x + (box.w - w) / 2, y: box.y + (box.h - h) * gravity, w, h };
}

/** Lay cards from left to right, `step` apart. */
export function layLine(cards, { x, y }, w, step, sheet, uncovered = {}) {
  cards.forEach((card, at) => {
    const showing = at < cards.length - 1 ? { ...uncovered, w: Math.min(step, w) } : uncovered;
    sheet.card(card, { x: x + at * step, y, w, showing });
  });
}

/** Lay cards downwards, closing up to stay within the box. */
export function layCascade(cards, box, w, sheet) {
  const covered = cards.slice(0, -1);
  const downs = covered.filter(isDown).length;
  const room = box.h / w - CARD_HEIGHT;
  const downStep = Math.min(
    CASCADE.down,
    Math.max(0.07, (room - (covered.length - downs) * CASCADE.up) / downs || 0),
  );
  const upStep = Math.min(
    CASCADE.up * (w < 66 ? 1.3 : 1),
    (room - downs * downStep) / (covered.length - downs || 1),
  );
  let y = box.y;
  cards.forEach((card, at) => {
    const step = w * Math.max(isDown(card) ? downStep : upStep, 0);
    sheet.card(card, {
      x: box.x,
      y,
      w,
      cascaded: true,
      showing: at < covered.length ? { h: step } : {},
    });
    y += step;
  });
}

export const pileLie = {
  size: ({ spread = 1 }) => ({ w: spanOf(spread, INDEX_STRIP), h: CARD_HEIGHT }),
  lay(piece, box, w, sheet) {
    const { spread = 1, counted = true } = piece;
    const cards = sheet
      .cardsOf(piece)
      .map((card) => (piece.face_down ? { ...card, face: FACE_DOWN } : card));
    const spot = {
      ...centredIn(box, w * spanOf(spread, INDEX_STRIP), w * CARD_HEIGHT, box.gravity),
      w,
    };
    sheet.spot(piece, spot, !cards.length && !piece.quiet);
    const squared = cards.slice(0, -spread);
    // Up to three edges peep out from under the top card, so that a thick pile looks thick.
    const edges = spread > 1 ? 0 : Math.min(3, Math.ceil(squared.length / 8));
    squared.forEach((card, at) => {
      const depth = squared.length - at;
      const drop = Math.min(depth, edges) * w * 0.02;
      sheet.card(card, { x: spot.x, y: spot.y + drop, w, buried: depth > edges });
    });
    layLine(cards.slice(-spread), spot, w, w * INDEX_STRIP, sheet);
    if (counted && cards.length > 1)
      sheet.count(cards.length, {
        ...spot,
        w: w * spanOf(Math.min(spread, cards.length), INDEX_STRIP),
      });
  },
};

export const columnLie = {
  size(piece, sheet) {
    const covered = sheet.cardsOf(piece).slice(0, -1);
    const needed = covered.reduce((sum, card) => sum + (isDown(card) ? 0.07 : CASCADE.tightest), 0);
    // A column that outgrows its room makes all the cards smaller, but only a notch at a time.
    const drop = Math.max(((piece.room ?? 10) - 1) * 0.32, Math.ceil(needed * 2) / 2);
    return { w: 1, h: CARD_HEIGHT + drop, grow: true, hangs: true };
  },
  lay(piece, box, w, sheet) {
    const cards = sheet.cardsOf(piece);
    if (!cards.length) sheet.spot(piece, { ...box, h: w * CARD_HEIGHT }, true);
    layCascade(cards, box, w, sheet);
  },
};

/** The stock lies on the card that was turned for trumps, which sticks out from under it. */
export const talonLie = {
  size: () => ({ w: 1.5, h: CARD_HEIGHT }),
  lay({ zones: [turned, stock] }, box, w, sheet) {
    sheet.spot({ zones: [turned] }, { ...box, w }, false);
    layLine(sheet.cardsOf({ zones: [turned] }), box, w, 0, sheet);
    pileLie.lay({ zones: [stock] }, { ...box, x: box.x + w / 2, w }, w, sheet);
  },
};

/** Sets of four, each squared up and small. */
export const booksLie = {
  size: () => ({ w: 9, least: 2, h: CARD_HEIGHT * 0.52 }),
  lay(piece, box, full, sheet) {
    const cards = sheet.cardsOf(piece);
    const [w, books] = [full * 0.52, Math.ceil(cards.length / 4)];
    const step = Math.min(w * 1.12, (box.w - w) / Math.max(books - 1, 1));
    const { x, y } = centredIn(box, w + step * Math.max(books - 1, 0), box.h);
    sheet.spot(piece, { ...box, x, w }, false);
    cards.forEach((card, at) =>
      sheet.card(card, { x: x + Math.floor(at / 4) * step, y, w, buried: at % 4 < 3 }),
    );
  },
};

export const gapLie = { size: ({ room = 1 }) => ({ w: room, h: 0 }), lay() {} };
