// Melds, and Blackjack's split hands: a changing number of short fans, flowed into one box.

import { CARD_HEIGHT } from "../art/cards.js";
import { INDEX_STRIP, centredIn, layCascade, layLine, spanOf } from "./piles.js";
import { CAPTION } from "../drawing.js";

const meldStep = ({ tray }, box) => (tray || box.w < 300 ? INDEX_STRIP + 0.04 : 0.6);

function flowed(melds, box, w, breadth) {
  const lines = [];
  for (const meld of melds) {
    const width = breadth(meld) * w;
    const line = lines.at(-1);
    if (line && line.width + w * 0.2 + width <= box.w) {
      line.melds.push(meld);
      line.width += w * 0.2 + width;
    } else lines.push({ melds: [meld], width });
  }
  return lines;
}

/** As many melds as there are, as large as will fit. Empty ones are left out. */
export const meldsLie = {
  size: () => ({ w: 99, least: 1.6, h: CARD_HEIGHT, grow: true, apart: true }),
  lay(piece, whole, widest, sheet) {
    const box = piece.tray ? sheet.tray(piece, whole) : whole;
    const melds = piece.zones
      .map((zone, at) => ({ zone, at, cards: sheet.cardsOf({ zones: [zone] }) }))
      .filter(({ zone, cards }) => cards.length || sheet.isTarget(zone));
    const breadth = ({ cards }) => (piece.upright ? 1 : spanOf(cards.length, meldStep(piece, box)));
    const drop = piece.upright ? 1.7 : 0;
    const lineHeight = (w) => w * (CARD_HEIGHT + drop) + (piece.owners ? CAPTION + 4 : 6);
    const fits = (w) => {
      const lines = flowed(melds, box, w, breadth);
      return (
        lines.length * lineHeight(w) <= box.h + 6 && lines.every((line) => line.width <= box.w)
      );
    };
    let w = piece.tray ? Math.min(widest, piece.upright ? 62 : 84) : widest;
    while (w > 12 && !fits(w)) w *= 0.94;

    const lines = flowed(melds, box, w, breadth);
    let y = centredIn(box, 0, lines.length * lineHeight(w) - 6, piece.tray ? 0.5 : box.gravity).y;
    for (const line of lines) {
      let { x } = centredIn(box, line.width, 0);
      for (const meld of line.melds) {
        const spot = { x, y, w: breadth(meld) * w, h: w * (CARD_HEIGHT + drop) };
        layMeld(piece, meld, spot, w, sheet);
        x += spot.w + w * 0.2;
      }
      y += lineHeight(w);
    }
  },
};

function layMeld(piece, { zone, at, cards }, spot, w, sheet) {
  if (!cards.length)
    sheet.spot({ zones: [zone], slot: "+" }, { ...spot, h: w * CARD_HEIGHT }, true);
  if (piece.upright) layCascade(cards, spot, w, sheet);
  else layLine(cards, spot, w, (spot.w - w) / (cards.length - 1 || 1), sheet);
  if (cards.length >= piece.complete)
    sheet.count(`★ ${cards.length}`, { ...spot, y: spot.y + spot.h - 12 }, "ct-total");
  sheet.total(piece, cards, spot, sheet.facts[piece.doubled]?.includes?.(zone) ? " ×2" : "");
  const owner = sheet.facts[piece.owners]?.[at];
  if (owner !== undefined)
    sheet.caption(`${at} · ${sheet.nameOf(owner)}`, {
      ...spot,
      y: spot.y + spot.h + 1,
      h: CAPTION,
    });
}
