// Fits rows of pieces into a box, with all their cards as large as the box allows.

import { fanLie, rowLie } from "./layouts/fans.js";
import { booksLie, columnLie, gapLie, pileLie, talonLie } from "./layouts/piles.js";
import { meldsLie } from "./layouts/melds.js";
import {
  areasLie,
  auctionLie,
  mottoLie,
  paytableLie,
  potLie,
  signLie,
  spoonsLie,
} from "./layouts/widgets.js";
import { applies } from "./readouts.js";
import { boardLie, gridLie, pairsLie, ranksLie, trickLie } from "./layouts/spreads.js";

const LIES = {
  pile: pileLie,
  fan: fanLie,
  row: rowLie,
  column: columnLie,
  talon: talonLie,
  books: booksLie,
  gap: gapLie,
  board: boardLie,
  grid: gridLie,
  trick: trickLie,
  pairs: pairsLie,
  ranks: ranksLie,
  melds: meldsLie,
  pot: potLie,
  sign: signLie,
  motto: mottoLie,
  areas: areasLie,
  spoons: spoonsLie,
  auction: auctionLie,
  paytable: paytableLie,
};
const LABEL_HEIGHT = 22;
const HEADING_HEIGHT = 18;

const sumOf = (things, part) => things.reduce((sum, thing) => sum + part(thing), 0);

function isPresent(piece, sheet) {
  if (piece.zones?.some((zone) => sheet.isTarget(zone))) return true;
  return applies(piece, sheet) && !(piece.quiet && !sheet.cardsOf(piece).length);
}

function measured(piece, sheet) {
  const lie = LIES[piece.lie] ?? pileLie;
  const { scale = 1 } = piece;
  const { w, least = w, h, ...habits } = lie.size(piece, sheet);
  const size = { ...habits, scale, w: w * scale, least: least * scale, h: h * scale };
  const labelled = !piece.tray && (piece.label || piece.owner !== undefined);
  return {
    piece,
    lie,
    ...size,
    above: piece.heading ? HEADING_HEIGHT : 0,
    below: labelled ? LABEL_HEIGHT : 0,
  };
}

/** On a phone, a piece that needs the whole width gets a row to itself. */
function splitApart(row) {
  const rows = [];
  row.forEach((item, at) =>
    at && !item.apart && !row[at - 1].apart ? rows.at(-1).push(item) : rows.push([item]),
  );
  return rows;
}

export function arrange(pieces, box, widest, sheet) {
  const gap =
    sheet.scene.seating === "solo"
      ? sheet.narrow
        ? 0.07
        : 0.16
      : sheet.seat === null
        ? 0.26
        : 0.12;
  const rowGap = sheet.seat === null ? 0.14 : 0.07;
  const rows = pieces
    .map((row) =>
      row.filter((piece) => isPresent(piece, sheet)).map((piece) => measured(piece, sheet)),
    )
    .flatMap((row) => (sheet.narrow ? splitApart(row) : [row]))
    .filter((row) => row.length)
    .map((items) => ({
      items,
      least: sumOf(items, (item) => item.least + gap) - gap,
      h: Math.max(...items.map((item) => item.h)),
      above: Math.max(...items.map((item) => item.above)),
      below: Math.max(...items.map((item) => item.below)),
      grow: items.some((item) => item.grow),
    }));
  const tall = sumOf(rows, (row) => row.h + rowGap) - rowGap;
  const free = box.h - sumOf(rows, (row) => row.above + row.below);
  const w = Math.min(widest, free / tall, ...rows.map((row) => box.w / row.least));
  const spare = free - tall * w;
  const growing = rows.filter((row) => row.grow).length;

  let y = box.y + (growing ? 0 : spare * (sheet.seat === null ? 0.5 : 1));
  for (const row of rows) {
    y += row.above;
    const h = row.h * w + row.below + (row.grow ? spare / growing : 0);
    layRow(row, { ...box, y, h }, w, gap * w, sheet);
    y += h + rowGap * w;
  }
}

function layRow({ items, least, below }, box, w, gap, sheet) {
  const wanted = sumOf(items, (item) => item.w - item.least) * w;
  const eased = wanted ? Math.min(1, (box.w - least * w) / wanted) : 0;
  // Columns hang from the top, a seat's cards rest on its plate, and the rest float.
  const gravity = items.some((item) => item.hangs) ? 0 : sheet.seat === null ? 0.5 : 1;
  let x = box.x + (box.w - least * w - wanted * eased) / 2;
  for (const item of items) {
    const width = (item.least + (item.w - item.least) * eased) * w;
    const room = box.h - (item.piece.tray ? 0 : below);
    const h = item.grow ? room : item.h * w;
    const place = { x, y: box.y + (room - h) * gravity, w: width, h, gravity };
    item.lie.lay(item.piece, place, w * item.scale, sheet);
    if (item.above)
      sheet.caption(item.piece.heading, {
        x: x - 4,
        y: box.y - item.above - 2,
        w: width + 8,
        h: item.above,
      });
    if (item.below) {
      const label = item.piece.label ?? sheet.nameOf(item.piece.owner);
      const span = item.piece.flush ? w * item.scale : width;
      sheet.caption(label, {
        x: x - gap / 2 - 6,
        y: place.y + h + 5,
        w: span + gap + 12,
        h: LABEL_HEIGHT - 4,
      });
    }
    x += width + gap;
  }
}
