// Lies for cards side by side: a hand, sorted as its player would hold it, or a row.

import { CARD_HEIGHT } from "../art/cards.js";
import { INDEX_STRIP, centredIn, isDown, layCascade, layLine, spanOf } from "./piles.js";
import { applies } from "../readouts.js";

const FINGER_STRIP = 0.46; // of a card's width must show on a phone, for it to be tapped
const LINE_DROP = 0.76; // from one line of a long hand to the next

function sorted(cards, { order, ranks = "23456789TJQKA", bowers }, facts) {
  if (!order || cards.some(isDown)) return cards;
  const trumps = facts.trumps;
  const suits = { s: "shcd", h: "hsdc", d: "dshc", c: "chsd" }[trumps] ?? "shcd";
  const key = ({ face }) => {
    if (face === "Jk") return order === "suit" ? -99 : 999;
    const [rank, suit] = [ranks.indexOf(face[0]), suits.indexOf(face[1])];
    if (order === "rank") return rank * 4 + suit;
    // Trumps lie first and the other suit of their colour third: its jack is the left bower.
    if (bowers && trumps && face[0] === "J" && suit % 2 === 0) return suit - 20;
    return suit * 20 + (ranks[0] === "A" ? rank : -rank);
  };
  return cards.toSorted((one, other) => key(one) - key(other));
}

/** The widest cards with which so many can be read in a box, on as many lines as that takes. */
function fittedWidth(count, box, widest, strip) {
  const widths = [1, 2, 3, 4].map((lines) =>
    Math.min(
      widest,
      box.w / spanOf(Math.ceil(count / lines), strip),
      box.h / (CARD_HEIGHT + (lines - 1) * LINE_DROP),
    ),
  );
  return Math.max(...widths);
}

/** A dummy: a column for each suit. Says whether there was room for that. */
function layBySuit(cards, box, widest, sheet) {
  const suits = [...new Set(cards.map(({ face }) => face[1]))].map((suit) =>
    cards.filter(({ face }) => face[1] === suit),
  );
  const longest = Math.max(4, ...suits.map((suit) => suit.length));
  const w = Math.min(widest, box.w / 4.4, box.h / (CARD_HEIGHT + (longest - 1) * 0.38));
  if (w < 36) return false;
  const spot = centredIn(
    box,
    w * spanOf(suits.length, 1.1),
    Math.min(box.h, w * (CARD_HEIGHT + (longest - 1) * 0.46)),
    box.gravity,
  );
  suits.forEach((suit, at) => layCascade(suit, { ...spot, x: spot.x + at * w * 1.1 }, w, sheet));
  return true;
}

/** Squeezed, a row keeps its marked places apart and a fan shows each index. A long hand can wrap. */
function leastSpan({ room = 5, slots }, step, held) {
  if (slots) return spanOf(room, held ? Math.min(step, 0.5) : step);
  return room > 7 ? 2.8 : spanOf(room, INDEX_STRIP + 0.04);
}

function layOverlapped(piece, cards, box, widest, easyStep, sheet) {
  const { room = 5 } = piece;
  const hidden = cards.length > 0 && cards.every(isDown);
  const strip = sheet.narrow && sheet.seat === sheet.first && room > 7 ? FINGER_STRIP : INDEX_STRIP;
  const w = hidden ? widest : fittedWidth(Math.max(cards.length, room), box, widest, strip);
  const perLine = hidden ? cards.length : Math.floor((box.w / w - 1) / strip + 1.001);
  const lines = Math.ceil(cards.length / perLine) || 1;
  const each = piece.slots ? Math.max(room, cards.length) : Math.ceil(cards.length / lines);

  // Backs have nothing to show, so a hand of them closes up and is counted.
  const closed = hidden && piece.lie === "fan" && room > 4;
  const step = Math.min(
    (closed ? 0.22 : Math.max(easyStep, strip * 1.3)) * w,
    (box.w - w) / Math.max(each - 1, 1),
  );
  const spot = centredIn(
    box,
    w * spanOf(each, step / w),
    w * (CARD_HEIGHT + (lines - 1) * LINE_DROP),
    box.gravity,
  );
  if (piece.flush) spot.x = piece.flush === "left" ? box.x : box.x + box.w - spot.w;

  const apart = piece.slots && step >= w;
  sheet.spot(piece, spot, !apart && (piece.slots || (piece.label && !cards.length)));
  for (let at = cards.length; apart && at < room; at++)
    sheet.outline({ ...spot, x: spot.x + at * step, w });
  for (let line = 0; line < lines; line++) {
    const start = { x: spot.x, y: spot.y + line * LINE_DROP * w };
    const uncovered = line < lines - 1 ? { h: LINE_DROP * w } : {};
    layLine(cards.slice(line * each, (line + 1) * each), start, w, step, sheet, uncovered);
  }
  if (closed && room > 5) sheet.count(cards.length, spot);
  sheet.total(piece, cards, spot);
}

function overlapping(usualStep) {
  return {
    size(piece, sheet) {
      const { room = 5, step = usualStep } = piece;
      const held = sheet.seat !== null;
      const w = spanOf(Math.max(room, sheet.cardsOf(piece).length), step);
      return { w, least: leastSpan(piece, step, held), h: CARD_HEIGHT, grow: held && !piece.slots };
    },
    lay(piece, box, widest, sheet) {
      const cards = sorted(sheet.cardsOf(piece), piece, sheet.facts);
      const dummy =
        piece.dummy && cards.length && !cards.some(isDown) && applies({ when: piece.dummy }, sheet);
      if (dummy && layBySuit(cards, box, widest, sheet)) return;
      layOverlapped(piece, cards, box, widest, piece.step ?? usualStep, sheet);
    },
  };
}

export const fanLie = overlapping(0.44);
export const rowLie = overlapping(1.08);
