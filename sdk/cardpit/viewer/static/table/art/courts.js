// The picture cards. A court is one half-length figure, drawn upright and again upside down.

import { svg, svgPath } from "../elements.js";
import { isRedSuit, pip } from "./suits.js";

const INK = "#23232e";
const GOLD = "#e7b53c";
const SKIN = "#fbe3c6";
const WHITE = "#fffdf6";
const CRIMSON = "#c4262e";
const NAVY = "#27498c";
const OUTLINED = {
  stroke: INK,
  "stroke-width": 0.6,
  "stroke-linejoin": "round",
  "stroke-linecap": "round",
};

const SUIT_COLOURS = {
  c: { robe: "#22694f", trim: CRIMSON, hair: "#7a4a26" },
  d: { robe: "#d2572a", trim: NAVY, hair: "#b9702c" },
  h: { robe: CRIMSON, trim: NAVY, hair: "#d99f35" },
  s: { robe: NAVY, trim: CRIMSON, hair: "#4a3b38" },
};

const circle = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
const line = (d, stroke = INK, width = 0.6) =>
  svgPath(d, "none", { stroke, "stroke-width": width });

function head() {
  return [
    svgPath("M42.5 29h15v8q0 9-7.5 10-7.5-1-7.5-10z", SKIN),
    line("M44.5 33.2q2-1.3 4 0M51.5 33.2q2-1.3 4 0M50 35.5l-1 4h1.8"),
    circle(46.6, 35.3, 0.6, INK),
    circle(53.4, 35.3, 0.6, INK),
  ];
}

function king({ robe, trim }) {
  return [
    svgPath("M41 28q-5 9-3 17 3 3 6 1h12q3 2 6-1 2-8-3-17z", "#e4e1dc"),
    svgPath("M27 70V58q4-9 16-11h14q12 2 16 11v12z", robe),
    svgPath("M44 50h12v20H44z", trim),
    svgPath("M42 46l-7 3 3 21h7zM58 46l7 3-3 21h-7z", WHITE),
    line("M39.5 52v2M41.5 58v2M41 65v2M60.5 52v2M58.5 58v2M59 65v2", INK, 1.2),
    svgPath("M50 59l3.5 5-3.5 5-3.5-5z", GOLD),
    ...head(),
    svgPath("M42.5 38q2 4 7.5 2.5 5.5 1.5 7.5-2.5 1.5 12-7.5 18-9-6-7.5-18z", "#e4e1dc"),
    line("M45 43.5q3 .5 5-2 2 2.5 5 2M47.5 47v3M52.5 47v3M50 48v5"),
    svgPath("M41 30l-3-14 6.5 6L50 13l5.5 9 6.5-6-3 14z", GOLD),
    svgPath("M40.5 27h19l-.5 3.5H41z", trim),
    ...[
      [38, 15.5],
      [50, 12.5],
      [62, 15.5],
    ].map(([x, y]) => circle(x, y, 1.5, robe)),
    svgPath("M67 54V22l2-5 2 5v32z", "#dfe5ec"),
    svgPath("M64 53h10v2.5h-3.7V66h-2.6V55.5H64z", GOLD),
    circle(69, 60, 2.7, SKIN),
  ];
}

function queen({ robe, trim, hair }) {
  return [
    svgPath("M42 26q-6 5-5 15-3 8 0 13h26q3-5 0-13 1-10-5-15z", hair),
    svgPath("M27 70v-8q4-10 17-12h12q13 2 17 12v8z", robe),
    svgPath("M47 44h6v5l6 2q-3 8-9 8t-9-8l6-2z", SKIN),
    svgPath("M41 51q3 8 9 8t9-8l3 1q-3 10-12 10t-12-10z", GOLD),
    svgPath("M43 61q7 2.5 14 0l-2 9H45z", trim),
    line("M46 64l7 5M54 64l-7 5M33 60l3 10M67 60l-3 10", GOLD, 1),
    ...[
      [46, 51.5],
      [48, 53],
      [52, 53],
      [54, 51.5],
    ].map(([x, y]) => circle(x, y, 0.9, WHITE)),
    circle(50, 54.2, 1.3, trim),
    ...head(),
    svgPath("M41.5 36q0-9 8.5-9t8.5 9q-2-5-8.5-6.5Q43.5 31 41.5 36z", hair),
    svgPath("M47.8 42.3q2.2-1.4 4.4 0-2.2 2-4.4 0z", CRIMSON, { stroke: "none" }),
    svgPath("M42 28l-3-9 5 3 1.5-6 2.5 5 2-7 2 7 2.5-5 1.5 6 5-3-3 9q-8-3-16 0z", GOLD),
    circle(50, 23.5, 1.4, trim),
    line("M68 62q-1-10 .5-20", "#22694f", 1.2),
    ...[
      [68.5, 36],
      [71.2, 38],
      [70.2, 41.2],
      [66.8, 41.2],
      [65.8, 38],
    ].map(([x, y]) => circle(x, y, 2, CRIMSON)),
    circle(68.5, 39, 1.5, GOLD),
    circle(68, 60, 2.5, SKIN),
  ];
}

function jack({ robe, trim, hair }) {
  return [
    svgPath("M41 28q-4 8-3 14 2 4 6 2h12q4 2 6-2 1-6-3-14z", hair),
    svgPath("M27 70V60q4-9 17-11h12q13 2 17 11v10z", robe),
    svgPath("M50 50h7l5 1.5V70H50z", trim),
    svgPath("M35 52.5l4-2L61 70h-8z", GOLD),
    line("M30 61v9M34 59v11M66 60v10", GOLD, 1),
    svgPath("M44 45h12l3 6-5-1-4 4-4-4-5 1z", WHITE),
    ...head(),
    line("M47.8 42.5q2.2 1.2 4.4 0", CRIMSON, 0.9),
    svgPath("M51 23q0-10 13-11-1 9-13 11z", WHITE),
    svgPath("M41 29q-6-5 1-8 9-4 18 0 5 3-1 8z", robe),
    svgPath("M40.5 27.5h19V31h-19z", GOLD),
    circle(52, 24.5, 1.6, trim),
    svgPath("M68.2 30h1.6v40h-1.6z", "#9a6a35"),
    svgPath("M69 17q5 9 0 14-5-5 0-14z", "#dfe5ec"),
    circle(69, 58, 2.7, SKIN),
  ];
}

const FIGURES = { K: king, Q: queen, J: jack };

export function isCourt(rank) {
  return Object.hasOwn(FIGURES, rank);
}

/** The figure from the waist up, within x 27 to 73 and y 10 to 70. */
export function courtFigure(rank, suit) {
  return svg("g", OUTLINED, ...FIGURES[rank](SUIT_COLOURS[suit]));
}

export function courtPicture(rank, suit) {
  const half = (transform) =>
    svg("g", { transform }, courtFigure(rank, suit), pip(suit, 33, 27, 8));
  const background = isRedSuit(suit) ? "#fdf0dc" : "#eef1f4";
  const panel = {
    x: 27,
    y: 8,
    width: 46,
    height: 124,
    rx: 2,
    fill: background,
    stroke: "#b8a877",
    "stroke-width": 0.7,
  };
  return [svg("rect", panel), half("rotate(0)"), half("rotate(180 50 70)")];
}

/** A jester's head and collar, in about the same space as a court's figure. */
export function jester() {
  return svg(
    "g",
    OUTLINED,
    svgPath("M43 44L31 55l11-1 1 10 7-8 7 8 1-10 11 1-12-11z", NAVY),
    svgPath("M45 45l-2 19 7-8 7 8-2-19z", CRIMSON),
    ...head(),
    svgPath("M45.5 41q4.5 1.5 9 0-4.5 6-9 0z", WHITE, { stroke: CRIMSON }),
    svgPath("M44 30q-1-12 6-18 7 6 6 18z", GOLD),
    svgPath("M42 31q-4-9-11-2 1-13 12-9 5 3 7 11z", CRIMSON),
    svgPath("M58 31q4-9 11-2-1-13-12-9-5 3-7 11z", NAVY),
    svgPath("M41.5 29h17v2.8h-17z", GOLD),
    ...[
      [31, 30],
      [50, 11],
      [69, 30],
      [31, 56],
      [43, 65],
      [57, 65],
      [69, 56],
    ].map(([x, y]) => circle(x, y, 2, GOLD)),
  );
}
