// What lies on a table besides cards: chips, spoons, signs, an auction, a paytable.

import { block, painted, tagged, vector } from "../elements.js";
import { bidSign, factValue, grouped, readout } from "../readouts.js";

const CHIP_COLOURS = [
  [1000, "#e0a92e"],
  [500, "#7a4bb0"],
  [100, "#25252d"],
  [25, "#2f9c62"],
  [5, "#cf3339"],
  [1, "#dfe3ea"],
];

/** An amount in chips of the usual colours: its largest few denominations, a stack for each. */
function chipStacks(amount, most) {
  const stacks = [];
  for (const [worth, colour] of CHIP_COLOURS) {
    if (amount >= worth && stacks.length < most)
      stacks.push([colour, Math.min(Math.floor(amount / worth), 5)]);
    amount %= worth;
  }
  const chips = stacks.flatMap(([colour, count], file) =>
    Array.from({ length: count }, (_, level) =>
      vector(
        "g",
        { transform: `translate(${13 + file * 25} ${24 - level * 3.6})` },
        painted("M-12 0v3.6a12 7 0 0 0 24 0V0z", colour, { stroke: "#0009", "stroke-width": 0.7 }),
        vector("ellipse", { rx: 12, ry: 7, fill: colour, stroke: "#0007", "stroke-width": 0.6 }),
        vector("ellipse", {
          rx: 9.6,
          ry: 5.3,
          fill: "none",
          stroke: "#fff",
          "stroke-width": 2,
          "stroke-dasharray": "3.4 4.6",
        }),
      ),
    ),
  );
  return vector(
    "svg",
    { viewBox: `0 0 ${stacks.length * 25 + 1} 36`, "aria-hidden": "true" },
    ...chips,
  );
}

/** Chips with their amount, or null if there are none. */
export function chipsOf(hint, view, most = 1) {
  const label = readout(hint, view);
  return label && block("ct-chips", chipStacks(factValue(hint, view), most), label);
}

export const potLie = {
  size: () => ({ w: 3, h: 0.6 }),
  lay: (piece, box, _, sheet) =>
    sheet.prop(block("ct-pot", chipsOf(piece.readout, sheet, 4) ?? ""), box),
};

export const signLie = {
  size: () => ({ w: 1.3, h: 1.4 }),
  lay(piece, box, _, sheet) {
    sheet.prop(block("ct-sign", ...piece.readouts.map((hint) => readout(hint, sheet) ?? "")), box);
  },
};

export const mottoLie = {
  size: () => ({ w: 7, least: 3, h: 0.5 }),
  lay: ({ lines }, box, _, sheet) =>
    sheet.prop(block("ct-motto", ...lines.map((line) => block("", line))), box),
};

/** Betting areas printed on the felt. The one that a fact names is lit. */
export const areasLie = {
  size: () => ({ w: 6.6, least: 5, h: 0.9 }),
  lay(piece, box, _, sheet) {
    const areas = Object.entries(piece.pays).map(([side, pays]) => {
      const lit = factValue(piece.readout, sheet) === side;
      return block(lit ? "ct-motto ct-good" : "ct-motto", block("", side), block("", pays));
    });
    sheet.prop(block("ct-areas", ...areas), box);
  },
};

export const spoonsLie = {
  size: () => ({ w: 2.4, h: 1.4 }),
  lay(piece, box, _, sheet) {
    const count = factValue(piece.readout, sheet) ?? 0;
    const spoon = "M0-30c9 0 10 18 2 23l1.5 33a3.5 3.5 0 0 1-7 0L-2-7c-8-5-7-23 2-23z";
    const spoons = Array.from({ length: count }, (_, at) =>
      painted(spoon, "#dde3ea", {
        stroke: "#6d7783",
        transform: `translate(${12 + at * 17} 33) rotate(${at % 2 ? 184 : 4})`,
      }),
    );
    const picture = vector(
      "svg",
      { viewBox: `0 0 ${count * 17 + 7} 66`, "aria-hidden": "true" },
      ...spoons,
    );
    sheet.prop(block("ct-spoons", picture, readout(piece.readout, sheet) ?? ""), box);
  },
};

function panel(className, name, heads, rows) {
  const line = (tag, cells) => tagged("tr", "", ...cells.map((cell) => tagged(tag, "", cell)));
  const table = tagged(
    "table",
    "",
    tagged("thead", "", line("th", heads)),
    tagged("tbody", "", ...rows.map((row) => line("td", row))),
  );
  table.setAttribute("aria-label", name);
  return block(`ct-panel ${className}`, table);
}

/** The calls, a column for each seat. A long auction shows its latest rounds. */
export const auctionLie = {
  size: () => ({ w: 3.8, h: 2, grow: true }),
  lay(piece, box, _, sheet) {
    const titles = sheet.scene.places.map((place, seat) => place.title ?? sheet.nameOf(seat));
    const signs = (sheet.facts[piece.calls] ?? []).map(
      (call) => ({ double: "X", redouble: "XX" })[call] ?? bidSign(call),
    );
    const cells = [...Array(sheet.facts[piece.opener] ?? 0).fill(""), ...signs, "?"];
    const rounds = [];
    while (cells.length) rounds.push(titles.map(() => cells.shift() ?? ""));
    const shown = Math.max(1, Math.floor(box.h / (sheet.narrow ? 25 : 33)) - 1);
    sheet.prop(panel("ct-auction", "Auction", titles, rounds.slice(-shown)), box);
  },
};

export const paytableLie = {
  size: () => ({ w: 6.4, least: 5, h: 2.5, grow: true }),
  lay(piece, box, _, sheet) {
    const heads = ["Bet", ...piece.pays[0].slice(1).map((_, at) => String(at + 1))];
    const made = panel(
      "ct-paytable",
      "Paytable",
      heads,
      piece.pays.map((row) => row.map(grouped)),
    );
    const stake = factValue(piece.readout, sheet);
    if (stake)
      for (const row of made.querySelectorAll("tr")) row.cells[stake]?.classList.add("ct-lit");
    sheet.prop(made, box);
  },
};
