// The cards in words, for those who cannot see the drawing.

import { FACE_DOWN, cardName } from "./art/cards.js";
import { tagged } from "./elements.js";
import { sentenceCase } from "./readouts.js";

export function zoneName(zone, sheet) {
  const { label = zone, seat } = sheet.scene.zones[zone] ?? {};
  return seat === undefined || sheet.scene.seats === 1
    ? sentenceCase(label)
    : `${sheet.nameOf(seat)}’s ${label}`;
}

function inWords(cards, sheet) {
  const named = ({ face, player }) =>
    cardName(face) + (player === undefined ? "" : ` from ${sheet.nameOf(player)}`);
  const open = cards.filter(({ face, buried }) => face !== FACE_DOWN && !buried);
  const down = cards.filter(({ face }) => face === FACE_DOWN).length;
  const under = cards.length - open.length - down;
  const parts = [down && `${down} face down`, under && `${under} underneath`, ...open.map(named)];
  return parts.filter(Boolean).join(", ");
}

/** A line for each zone that has cards on the table. */
export function described(sheet) {
  return [...Map.groupBy(sheet.cards, ({ zone }) => zone)]
    .filter(([, cards]) => cards.some(({ buried }) => !buried))
    .map(([zone, cards]) => {
      const remarks = sheet.remarks.filter(([about]) => about === zone).map(([, remark]) => remark);
      return tagged(
        "li",
        "",
        `${zoneName(zone, sheet)}: ${[inWords(cards, sheet), ...remarks].join(", ")}`,
      );
    });
}
