// The picture cards. A court is one half-length figure, drawn upright and again upside down.

import { painted, vector } from "../elements.js";
import { isRedSuit, pip } from "./suits.js";

const INK = "#23232e";
const GOLD = "#e7b53c";
const SKIN = "#fbe3c6";
const LINEN = "#fffdf6";
const CRIMSON = "#c4262e";
const NAVY = "#27498c";
const OUTLINED = {
  stroke: INK,
  "stroke-width": 0.6,
  "stroke-linejoin": "round",
  "stroke-linecap": "round",
};

const COSTUMES = {
  c: { robe: "#22694f", trim: CRIMSON, hair: "#7a4a26" },
  d: { robe: "#d2572a", trim: NAVY, hair: "#b9702c" },
  h: { robe: CRIMSON, trim: NAVY, hair: "#d99f35" },
  s: { robe: NAVY, trim: CRIMSON, hair: "#4a3b38" },
};

const bead = (cx, cy, r, fill) => vector("circle", { cx, cy, r, fill });
const stitch = (d, stroke = INK, width = 0.6) =>
  painted(d, "none", { stroke, "stroke-width": width });

function countenance() {
  return [
    painted("M42.5 29h15v8q0 9-7.5 10-7.5-1-7.5-10z", SKIN),
    stitch("M44.5 33.2q2-1.3 4 0M51.5 33.2q2-1.3 4 0M50 35.5l-1 4h1.8"),
    bead(46.6, 35.3, 0.6, INK),
    bead(53.4, 35.3, 0.6, INK),
  ];
}

function king({ robe, trim }) {
  return [
    painted("M41 28q-5 9-3 17 3 3 6 1h12q3 2 6-1 2-8-3-17z", "#e4e1dc"),
    painted("M27 70V58q4-9 16-11h14q12 2 16 11v12z", robe),
    painted("M44 50h12v20H44z", trim),
    painted("M42 46l-7 3 3 21h7zM58 46l7 3-3 21h-7z", LINEN),
    stitch("M39.5 52v2M41.5 58v2M41 65v2M60.5 52v2M58.5 58v2M59 65v2", INK, 1.2),
    painted("M50 59l3.5 5-3.5 5-3.5-5z", GOLD),
    ...countenance(),
    painted("M42.5 38q2 4 7.5 2.5 5.5 1.5 7.5-2.5 1.5 12-7.5 18-9-6-7.5-18z", "#e4e1dc"),
    stitch("M45 43.5q3 .5 5-2 2 2.5 5 2M47.5 47v3M52.5 47v3M50 48v5"),
    painted("M41 30l-3-14 6.5 6L50 13l5.5 9 6.5-6-3 14z", GOLD),
    painted("M40.5 27h19l-.5 3.5H41z", trim),
    ...[
      [38, 15.5],
      [50, 12.5],
      [62, 15.5],
    ].map(([x, y]) => bead(x, y, 1.5, robe)),
    painted("M67 54V22l2-5 2 5v32z", "#dfe5ec"),
    painted("M64 53h10v2.5h-3.7V66h-2.6V55.5H64z", GOLD),
    bead(69, 60, 2.7, SKIN),
  ];
}

function queen({ robe, trim, hair }) {
  return [
    painted("M42 26q-6 5-5 15-3 8 0 13h26q3-5 0-13 1-10-5-15z", hair),
    painted("M27 70v-8q4-10 17-12h12q13 2 17 12v8z", robe),
    painted("M47 44h6v5l6 2q-3 8-9 8t-9-8l6-2z", SKIN),
    painted("M41 51q3 8 9 8t9-8l3 1q-3 10-12 10t-12-10z", GOLD),
    painted("M43 61q7 2.5 14 0l-2 9H45z", trim),
    stitch("M46 64l7 5M54 64l-7 5M33 60l3 10M67 60l-3 10", GOLD, 1),
    ...[
      [46, 51.5],
      [48, 53],
      [52, 53],
      [54, 51.5],
    ].map(([x, y]) => bead(x, y, 0.9, LINEN)),
    bead(50, 54.2, 1.3, trim),
    ...countenance(),
    painted("M41.5 36q0-9 8.5-9t8.5 9q-2-5-8.5-6.5Q43.5 31 41.5 36z", hair),
    painted("M47.8 42.3q2.2-1.4 4.4 0-2.2 2-4.4 0z", CRIMSON, { stroke: "none" }),
    painted("M42 28l-3-9 5 3 1.5-6 2.5 5 2-7 2 7 2.5-5 1.5 6 5-3-3 9q-8-3-16 0z", GOLD),
    bead(50, 23.5, 1.4, trim),
    stitch("M68 62q-1-10 .5-20", "#22694f", 1.2),
    ...[
      [68.5, 36],
      [71.2, 38],
      [70.2, 41.2],
      [66.8, 41.2],
      [65.8, 38],
    ].map(([x, y]) => bead(x, y, 2, CRIMSON)),
    bead(68.5, 39, 1.5, GOLD),
    bead(68, 60, 2.5, SKIN),
  ];
}

function jack({ robe, trim, hair }) {
  return [
    painted("M41 28q-4 8-3 14 2 4 6 2h12q4 2 6-2 1-6-3-14z", hair),
    painted("M27 70V60q4-9 17-11h12q13 2 17 11v10z", robe),
    painted("M50 50h7l5 1.5V70H50z", trim),
    painted("M35 52.5l4-2L61 70h-8z", GOLD),
    stitch("M30 61v9M34 59v11M66 60v10", GOLD, 1),
    painted("M44 45h12l3 6-5-1-4 4-4-4-5 1z", LINEN),
    ...countenance(),
    stitch("M47.8 42.5q2.2 1.2 4.4 0", CRIMSON, 0.9),
    painted("M51 23q0-10 13-11-1 9-13 11z", LINEN),
    painted("M41 29q-6-5 1-8 9-4 18 0 5 3-1 8z", robe),
    painted("M40.5 27.5h19V31h-19z", GOLD),
    bead(52, 24.5, 1.6, trim),
    painted("M68.2 30h1.6v40h-1.6z", "#9a6a35"),
    painted("M69 17q5 9 0 14-5-5 0-14z", "#dfe5ec"),
    bead(69, 58, 2.7, SKIN),
  ];
}

const FIGURES = { K: king, Q: queen, J: jack };

export function isCourt(rank) {
  return Object.hasOwn(FIGURES, rank);
}

/** The figure from the waist up, within x 27 to 73 and y 10 to 70. */
export function courtFigure(rank, suit) {
  return vector("g", OUTLINED, ...FIGURES[rank](COSTUMES[suit]));
}

export function courtPicture(rank, suit) {
  const half = (transform) =>
    vector("g", { transform }, courtFigure(rank, suit), pip(suit, 33, 27, 8));
  const wash = isRedSuit(suit) ? "#fdf0dc" : "#eef1f4";
  const panel = {
    x: 27,
    y: 8,
    width: 46,
    height: 124,
    rx: 2,
    fill: wash,
    stroke: "#b8a877",
    "stroke-width": 0.7,
  };
  return [vector("rect", panel), half("rotate(0)"), half("rotate(180 50 70)")];
}

/** A jester's head and collar, in about the same space as a court's figure. */
export function jester() {
  return vector(
    "g",
    OUTLINED,
    painted("M43 44L31 55l11-1 1 10 7-8 7 8 1-10 11 1-12-11z", NAVY),
    painted("M45 45l-2 19 7-8 7 8-2-19z", CRIMSON),
    ...countenance(),
    painted("M45.5 41q4.5 1.5 9 0-4.5 6-9 0z", LINEN, { stroke: CRIMSON }),
    painted("M44 30q-1-12 6-18 7 6 6 18z", GOLD),
    painted("M42 31q-4-9-11-2 1-13 12-9 5 3 7 11z", CRIMSON),
    painted("M58 31q4-9 11-2-1-13-12-9-5 3-7 11z", NAVY),
    painted("M41.5 29h17v2.8h-17z", GOLD),
    ...[
      [31, 30],
      [50, 11],
      [69, 30],
      [31, 56],
      [43, 65],
      [57, 65],
      [69, 56],
    ].map(([x, y]) => bead(x, y, 2, GOLD)),
  );
}
