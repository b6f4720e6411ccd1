// The four suits: their names, and their pips, each 20 across and centred on the origin.

import { svg, svgPath } from "../elements.js";

export const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };

const PIP_OUTLINES = {
  c: "M0-10a4.7 4.7 0 0 1 3.5 7.9A4.7 4.7 0 1 1 .9 3.6Q1.1 8 3.8 10h-7.6Q-1.1 8-.9 3.6A4.7 4.7 0 1 1-3.5-2.1 4.7 4.7 0 0 1 0-10z",
  d: "M0-10.5Q3.6-4.6 8.2 0 3.6 4.6 0 10.5-3.6 4.6-8.2 0-3.6-4.6 0-10.5z",
  h: "M0 10C-2.5 5.5-9.5 1-9.5-4.2-9.5-10.5-1.5-11.2 0-5 1.5-11.2 9.5-10.5 9.5-4.2 9.5 1 2.5 5.5 0 10z",
  s: "M0-10.5C2.5-6 9-2.5 9 2.4 9 7.3 2.8 7.8.9 4Q1.1 8 3.8 10h-7.6Q-1.1 8-.9 4C-2.8 7.8-9 7.3-9 2.4-9-2.5-2.5-6 0-10.5z",
};

export function isRedSuit(suit) {
  return suit === "d" || suit === "h";
}

export function pip(suit, x, y, size, { upsideDown = false, fill = "currentColor" } = {}) {
  const transform = `translate(${x} ${y}) scale(${(upsideDown ? -size : size) / 20})`;
  return svgPath(PIP_OUTLINES[suit], fill, { transform });
}

/** A pip that sits in a line of text. */
export function inlinePip(suit) {
  const frame = { class: "ct-pip", viewBox: "-11 -11 22 22", "aria-hidden": "true" };
  return svg("svg", frame, pip(suit, 0, 0, 20));
}
