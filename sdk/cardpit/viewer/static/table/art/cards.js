// Cards: their names, their faces on a 100 by 140 canvas, and chips that fit in a line of text.

import { html, svg, svgPath } from "../elements.js";
import { courtFigure, courtPicture, isCourt, jester } from "./courts.js";
import { SUIT_NAMES, inlinePip, isRedSuit, pip } from "./suits.js";

export const FACE_DOWN = "??";
export const CARD_HEIGHT = 1.4; // in card widths, the unit of every layout

const RANK_NAMES = {
  2: "two",
  3: "three",
  4: "four",
  5: "five",
  6: "six",
  7: "seven",
  8: "eight",
  9: "nine",
  T: "ten",
  J: "jack",
  Q: "queen",
  K: "king",
  A: "ace",
};

// The y of each pip in the two outer columns, and then in the middle one.
const PIP_COLUMNS = {
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [
    [30, 70, 110],
    [50, 90],
  ],
  9: [[24, 54, 86, 116], [70]],
  T: [
    [24, 54, 86, 116],
    [39, 101],
  ],
};

export function isCard(face) {
  return face === "Jk" || /^[2-9TJQKA][cdhs]$/.test(face);
}

export function rankText(rank) {
  return rank === "T" ? "10" : rank;
}

/** "Qs" is "queen of spades". */
export function cardName(face) {
  if (face === "Jk") return "joker";
  return isCard(face) ? `${RANK_NAMES[face[0]]} of ${SUIT_NAMES[face[1]]}` : "face-down card";
}

/** A small card for a line of text. A screen reader says its name. */
export function cardChip(face) {
  if (face === "Jk") return namedChip("joker", "ct-joker", "Joker");
  if (!isCard(face)) return namedChip(cardName(face), "ct-down", "?");
  return suitChip(face[1], rankText(face[0]), cardName(face));
}

/** A suit's pip, perhaps after a rank or a bid's level. */
export function suitChip(suit, before = "", name = `${before} ${SUIT_NAMES[suit]}`.trim()) {
  return namedChip(name, isRedSuit(suit) ? "ct-red" : "", before, inlinePip(suit));
}

function namedChip(name, className, ...content) {
  const chip = html("span", `ct-chip ${className}`.trim(), ...content);
  chip.setAttribute("role", "img");
  chip.setAttribute("aria-label", name);
  return chip;
}

const EDGE_FONT_SIZES = { edge: 42, thinEdge: 30 };
const faceCache = new Map();

/**
 * A card as SVG, in one of four styles: `full`; `small`, which has a larger index; and `edge` or
 * `thinEdge`, for a card in a column of which only the top shows.
 */
export function cardFace(face, style = "full") {
  const key = `${face} ${style}`;
  if (!faceCache.has(key)) {
    const ink = face === "Jk" ? "ct-joker" : isRedSuit(face[1]) ? "ct-red" : "";
    faceCache.set(key, svg("svg", { viewBox: "0 0 100 140", class: ink }, ...artwork(face, style)));
  }
  return faceCache.get(key).cloneNode(true);
}

function artwork(face, style) {
  if (!isCard(face)) return backArt();
  if (style in EDGE_FONT_SIZES) return edgeArt(face, EDGE_FONT_SIZES[style]);
  if (face === "Jk") return jokerArt();
  return (style === "small" ? smallArt : fullArt)(face[0], face[1]);
}

function edgeArt(face, size) {
  const baseline = size * 0.72 + 3;
  if (face === "Jk") return [svgText("JOKER", 50, baseline, size, 86)];
  const index = svgText(
    rankText(face[0]),
    size * 0.5 + 2,
    baseline,
    size,
    face[0] === "T" ? size * 0.9 : 0,
  );
  return [index, pip(face[1], 94 - size * 0.4, baseline - size * 0.35, size * 0.74)];
}

function svgText(text, x, y, size, width) {
  const squeezed = width ? { textLength: width, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg(
    "text",
    { x, y, "font-size": size, "text-anchor": "middle", fill: "currentColor", ...squeezed },
    text,
  );
}

const indexWidth = (rank, maxWidth) =>
  "TQKA".includes(rank) ? maxWidth * (rank === "T" ? 1 : 0.86) : 0;

function fullArt(rank, suit) {
  const corner = (transform) =>
    svg(
      "g",
      { transform },
      svgText(rankText(rank), 14, 26, 28, indexWidth(rank, 23)),
      pip(suit, 14, 41, 17),
    );
  const centre = isCourt(rank)
    ? courtPicture(rank, suit)
    : rank === "A"
      ? acePips(suit)
      : spotPips(rank, suit);
  return [...centre, corner("rotate(0)"), corner("rotate(180 50 70)")];
}

function spotPips(rank, suit) {
  const [outer, middle] = PIP_COLUMNS[rank];
  const spots = [
    ...outer.flatMap((y) => [
      [36.5, y],
      [63.5, y],
    ]),
    ...middle.map((y) => [50, y]),
  ];
  return spots.map(([x, y]) => pip(suit, x, y, outer.length ? 20 : 24, { upsideDown: y > 70 }));
}

function acePips(suit) {
  if (suit !== "s") return [pip(suit, 50, 70, 44)];
  const inlay = [pip(suit, 50, 68, 38, { fill: "#e7b53c" }), pip(suit, 50, 67.5, 31)];
  return [pip(suit, 50, 70, 56), ...inlay];
}

function smallArt(rank, suit) {
  const centre = isCourt(rank)
    ? svg("g", { transform: "translate(0 44) scale(1.3)" }, courtFigure(rank, suit))
    : pip(suit, 63, 102, 52);
  const index = svgText(rankText(rank), 17, 37, 42, indexWidth(rank, 30));
  return [centre, index, pip(suit, 17, 58, 26)];
}

function jokerArt() {
  const word = [..."JOKER"].map((letter, at) => svgText(letter, 13, 22 + 19 * at, 21));
  return [svg("g", { transform: "translate(-17 24) scale(1.5)" }, jester()), ...word];
}

function backArt() {
  let lattice = "";
  for (let y = 16; y <= 124; y += 12) {
    for (let x = 15; x <= 85; x += 10) lattice += `M${x} ${y - 5}l4 5-4 5-4-5z`;
  }
  const goldStroke = { stroke: "#ecd08a", "stroke-width": 1.4 };
  return [
    svg("rect", { x: 5, y: 5, width: 90, height: 130, rx: 5, class: "ct-back" }),
    svgPath(lattice, "#fff", { opacity: 0.2 }),
    svg("rect", { x: 9, y: 9, width: 82, height: 122, rx: 3, fill: "none", ...goldStroke }),
    svg("path", { d: "M50 42l23 28-23 28-23-28z", class: "ct-back", ...goldStroke }),
    svgPath("M50 54q2 13 13 16-11 3-13 16-2-13-13-16 11-3 13-16z", "#ecd08a"),
  ];
}
