// Lays a state out as its scene directs: the notes, the middle, and each seat's place.

import { arrange } from "./rows.js";
import { block, pinned, tagged } from "./elements.js";
import { centredIn } from "./layouts/piles.js";
import { chipsOf } from "./layouts/widgets.js";
import { applies, readouts, sentenceCase, spokenMove } from "./readouts.js";

/** Zones that the scene has never heard of still get a pile, if they hold anything. */
function strays(sheet) {
  const unknown = Object.keys(sheet.zones).filter(
    (zone) => !Object.hasOwn(sheet.scene.zones, zone),
  );
  return unknown.map((zone) => ({
    lie: "pile",
    zones: [zone],
    label: sentenceCase(zone),
    quiet: true,
  }));
}

export function layOut(sheet, seating, said) {
  const { scene, narrow } = sheet;
  // A zone that is usually left off the table comes back if it can be picked.
  const recalled = scene.away.filter((zone) => sheet.isTarget(zone));
  const extras = [
    ...strays(sheet),
    ...recalled.map((zone) => ({
      lie: "pile",
      zones: [zone],
      label: sentenceCase(scene.zones[zone].label),
    })),
  ];
  const notes = readouts(scene.notes, sheet);
  sheet.prop(
    crowded(block("ct-notes", ...notes), seating.notes.w * (narrow ? 1.8 : 1), notes.length * 3),
    seating.notes,
  );
  arrange(
    [...scene.middle, extras],
    seating.middle,
    narrow ? 72 : scene.seating === "solo" ? 124 : 100,
    sheet,
  );

  scene.places.forEach((place, seat) => {
    const chair = seating.chairs[seat];
    sheet.seat = seat;
    const before = sheet.cards.length;
    arrange(place.rows, chair.cards, chair.cardWidth, sheet);
    const out = scene.out.some((condition) => applies({ when: [condition] }, sheet));
    for (const card of sheet.cards.slice(before)) card.dimmed = out;
    sheet.prop(plateOf(sheet, place, chair.plate, out, said[seat]), chair.plate);
    const stakes = scene.stakes.map((hint) => chipsOf(hint, sheet)).filter(Boolean);
    if (stakes.length) stakes.unshift(tagged("span", "ct-words", "Has bet"));
    if (scene.stakes.length) sheet.prop(block("ct-stake", ...stakes), chair.stake);
  });
  sheet.seat = null;
  tuckAway(sheet, seating);
}

/** Cards that are not drawn still have a place to glide to and from. */
function tuckAway(sheet, seating) {
  const laid = new Set(sheet.cards.map(({ zone, index }) => `${zone}/${index}`));
  for (const [zone, { seat }] of Object.entries(sheet.scene.zones)) {
    if (zone === "picked") continue;
    const spot = centredIn(seating.chairs[seat]?.plate ?? seating.middle, 26, 36);
    for (const card of sheet.cardsOf({ zones: [zone] })) {
      if (!laid.has(`${zone}/${card.index}`)) sheet.card(card, { ...spot, buried: true });
    }
  }
}

/** Tell the style sheet how large the type can be for all of an element's text to fit. */
function crowded(element, width, padding) {
  element.style.setProperty(
    "--fits",
    `${width / (0.54 * (element.textContent.length + padding) || 1)}px`,
  );
  return element;
}

function plateOf(sheet, { title }, box, out, said) {
  const { scene, facts, seat } = sheet;
  const asked = scene.seats > 1 && facts.asked?.includes?.(seat);
  const heading = block("ct-name", tagged("bdi", "", sheet.nameOf(seat)));
  if (title) heading.append(tagged("small", "", title));
  if (scene.button && facts.dealer === seat) heading.append(spoken("ct-button", "D", "dealer"));
  if (asked) heading.prepend(spoken("ct-turn", "", "to act"));

  const figures = readouts(scene.figures, sheet);
  const tags = block("ct-tags", ...readouts(scene.badges, sheet));
  if (said && scene.seating !== "solo")
    tags.append(tagged("span", "ct-said", ...spokenMove(String(said))));
  const numbers =
    box.h > 60
      ? block("ct-figures ct-listed", ...figures)
      : crowded(block("ct-figures", ...figures), box.w - 24, figures.length);
  const plate = block("ct-plate", heading, numbers, tags);
  plate.classList.toggle("ct-asked", Boolean(asked));
  plate.classList.toggle("ct-out", out);
  if (scene.teams) plate.classList.add(`ct-team${seat % 2}`);
  plate.dataset.seat = seat;
  plate.setAttribute("role", "group");
  plate.setAttribute("aria-label", `Seat ${seat}`);
  return plate;
}

function spoken(className, sign, meaning) {
  const mark = tagged("span", className, sign);
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", meaning);
  return mark;
}
