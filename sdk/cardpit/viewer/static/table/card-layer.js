// Keeps the cards on the page in step with a sheet, and glides those that have moved.

import { FACE_DOWN, cardFace } from "./art/cards.js";
import { block, pinned } from "./elements.js";

const SMALL_CARD = 66; // below this width, pips and pictures give way to a larger index
const GLIDE = { duration: 260, easing: "cubic-bezier(.2, .7, .3, 1)" };

// Cards have no identity beyond their face, so each is traced to the likeliest one that has gone:
// the same place, the same zone, the same face elsewhere, one that was turned over, or any that was hidden.
const LIKENESSES = [
  ({ zone, index, face }) => `${zone}/${index}/${face}`,
  ({ zone, face }) => `${zone}/${face}`,
  ({ face }) => face !== FACE_DOWN && face,
  ({ zone }) => zone,
  () => "any",
];

function traced(before, after) {
  const origins = new Map();
  let left = before;
  for (const likeness of LIKENESSES) {
    const alike = Map.groupBy(left, likeness);
    for (const card of after) {
      const origin = !origins.has(card) && likeness(card) && alike.get(likeness(card))?.pop();
      if (origin) origins.set(card, origin);
    }
    left = [...alike.values()].flat();
  }
  return origins;
}

function glide(element, from, to, vanishing = false) {
  if (Math.hypot(from.x - to.x, from.y - to.y) < 1) return null;
  const start = { translate: `${from.x - to.x}px ${from.y - to.y}px`, scale: from.w / to.w };
  const flying = from.zone === to.zone ? {} : { zIndex: 1000 + Number(element.style.zIndex) };
  return element.animate(
    [
      { ...start, ...flying },
      { translate: "0 0", scale: 1, opacity: vanishing ? 0.2 : 1, ...flying },
    ],
    GLIDE,
  );
}

function lookOf({ w, cascaded, showing }) {
  if (cascaded && showing.h !== undefined)
    return w < SMALL_CARD && showing.h > w * 0.34 ? "edge" : "thinEdge";
  return w < SMALL_CARD ? "small" : "full";
}

function dress(card, origin, layer) {
  const look = lookOf(card);
  card.look = `${card.face} ${look}`;
  card.element = origin?.element ?? layer.appendChild(block("ct-card"));
  if (!origin?.element || origin.look !== card.look)
    card.element.replaceChildren(cardFace(card.face, look));
  Object.assign(card.element.dataset, { zone: card.zone, index: card.index, card: card.face });
  card.element.style.rotate = card.tilt ? `${card.tilt}deg` : "";
  for (const state of ["dimmed", "barred", "pickable", "selected"])
    card.element.classList.toggle(`ct-${state}`, Boolean(card[state]));
  pinned(card.element, card);
}

export function redeal(layer, before, after, animate) {
  const origins = traced(before, after);
  const kept = new Set();
  after.forEach((card, height) => {
    const origin = origins.get(card);
    if (card.buried) {
      if (animate && origin?.element && origin.zone !== card.zone) kept.add(seeOff(origin, card));
      return;
    }
    dress(card, origin, layer);
    card.element.style.zIndex = height;
    kept.add(card.element);
    for (const running of origin?.element?.getAnimations() ?? []) running.cancel();
    if (animate && origin) glide(card.element, origin, card);
  });
  for (const element of [...layer.children]) if (!kept.has(element)) element.remove();
}

/** A card that ends up out of sight is seen on its way there. */
function seeOff(origin, card) {
  const element = pinned(origin.element, card);
  for (const key of Object.keys(element.dataset)) delete element.dataset[key];
  const flight = glide(element, origin, card, true);
  if (flight) flight.onfinish = () => element.remove();
  return flight && element;
}
