// The layout for melds and Blackjack's split hands: any number of short fans, wrapped in a box.

import { CARD_HEIGHT } from "../art/cards.js";
import { CAPTION_HEIGHT } from "../drawing.js";
import { INDEX_WIDTH, centredIn, placeCascade, placeLine, spanOf } from "./geometry.js";

const meldStep = ({ tray }, box) => (tray || box.w < 300 ? INDEX_WIDTH + 0.04 : 0.6);

function wrapLines(melds, box, w, widthOf) {
  const lines = [];
  for (const meld of melds) {
    const width = widthOf(meld) * w;
    const line = lines.at(-1);
    if (line && line.width + w * 0.2 + width <= box.w) {
      line.melds.push(meld);
      line.width += w * 0.2 + width;
    } else lines.push({ melds: [meld], width });
  }
  return lines;
}

/** Draws the melds as large as will fit. An empty one is left out, unless it can be picked. */
export const meldsLayout = {
  size: () => ({ w: 99, minW: 1.6, h: CARD_HEIGHT, grow: true, ownRow: true }),
  place(piece, whole, maxCardWidth, drawing) {
    const box = piece.tray ? drawing.addTray(piece, whole) : whole;
    const melds = piece.zones
      .map((zone, at) => ({ zone, at, cards: drawing.cardsOf({ zones: [zone] }) }))
      .filter(({ zone, cards }) => cards.length || drawing.isPickable(zone));
    const widthOf = ({ cards }) => (piece.upright ? 1 : spanOf(cards.length, meldStep(piece, box)));
    const drop = piece.upright ? 1.7 : 0;
    const lineHeight = (w) => w * (CARD_HEIGHT + drop) + (piece.owners ? CAPTION_HEIGHT + 4 : 6);
    const fits = (w) => {
      const lines = wrapLines(melds, box, w, widthOf);
      return (
        lines.length * lineHeight(w) <= box.h + 6 && lines.every((line) => line.width <= box.w)
      );
    };
    let w = piece.tray ? Math.min(maxCardWidth, piece.upright ? 62 : 84) : maxCardWidth;
    while (w > 12 && !fits(w)) w *= 0.94;

    const lines = wrapLines(melds, box, w, widthOf);
    let y = centredIn(box, 0, lines.length * lineHeight(w) - 6, piece.tray ? 0.5 : box.alignY).y;
    for (const line of lines) {
      let { x } = centredIn(box, line.width, 0);
      for (const meld of line.melds) {
        const spot = { x, y, w: widthOf(meld) * w, h: w * (CARD_HEIGHT + drop) };
        placeMeld(piece, meld, spot, w, drawing);
        x += spot.w + w * 0.2;
      }
      y += lineHeight(w);
    }
  },
};

function placeMeld(piece, { zone, at, cards }, spot, w, drawing) {
  if (!cards.length)
    drawing.addSpot({ zones: [zone], slot: "+" }, { ...spot, h: w * CARD_HEIGHT }, true);
  if (piece.upright) placeCascade(cards, spot, w, drawing);
  else placeLine(cards, spot, w, (spot.w - w) / (cards.length - 1 || 1), drawing);
  if (cards.length >= piece.complete)
    drawing.addCount(`★ ${cards.length}`, { ...spot, y: spot.y + spot.h - 12 }, "ct-total");
  drawing.addTotal(piece, cards, spot, drawing.facts[piece.doubled]?.includes?.(zone) ? " ×2" : "");
  const owner = drawing.facts[piece.owners]?.[at];
  if (owner !== undefined)
    drawing.addCaption(`${at} · ${drawing.nameOf(owner)}`, {
      ...spot,
      y: spot.y + spot.h + 1,
      h: CAPTION_HEIGHT,
    });
}
