// One table for every game. A scene from `cardpit_engine.scenes` says where things go.
//
//   const table = createTable(element, scene, { onPick });
//   table.draw({ zones, facts, names, viewpoint, said, pickable, selected, animate });
//
// The table is as wide as its element, and no taller than the CSS property `--table-height`.

import { redeal } from "./card-layer.js";
import { described } from "./screen-reader.js";
import { block, tagged } from "./elements.js";
import { followArrow, markPicks, offerPicks } from "./picking.js";
import { layOut } from "./scene.js";
import { NARROW_WIDTH, narrowSeating, wideSeating } from "./seating.js";
import { Sheet } from "./drawing.js";

// Everything is laid out on a stage of about this size, which is then scaled to fit.
const STAGE = { w: 1060, h: 700 };
const NARROW_BELOW = 560; // as in table.css

export function createTable(element, scene, { onPick } = {}) {
  const layers = {
    under: block("ct-layer"),
    cards: block("ct-layer"),
    props: block("ct-layer"),
    over: block("ct-layer"),
    words: tagged("ul", "ct-words"),
    picks: block("ct-layer ct-picks"),
  };
  for (const drawing of [layers.under, layers.cards, layers.over])
    drawing.setAttribute("aria-hidden", "true");
  Object.assign(layers.picks, { tabIndex: -1, onkeydown: followArrow });
  const stage = block("ct-stage", block("ct-felt"), ...Object.values(layers));
  const frame = block(`ct-frame ct-${scene.cloth} ct-${scene.seating}`, stage);
  frame.style.setProperty("--narrow-shape", `${NARROW_WIDTH} / ${narrowSeating(scene, 0).height}`);
  frame.setAttribute("role", "group");
  frame.setAttribute("aria-label", `${scene.name} table`);
  element.replaceChildren(block("ct-table", frame));

  let state = null;
  let cards = [];
  let drawnAt = "";
  const frameSize = () => `${frame.clientWidth} ${frame.clientHeight}`;

  function paint(animate) {
    drawnAt = frameSize();
    // A table that is not on show yet has no size. It is drawn again when it gets one.
    const [width, height] = frame.clientHeight
      ? [frame.clientWidth, frame.clientHeight]
      : [STAGE.w, STAGE.h];
    const narrow = width < NARROW_BELOW;
    const scale = narrow ? width / NARROW_WIDTH : Math.min(width / STAGE.w, height / STAGE.h);
    Object.assign(stage.style, {
      width: `${width / scale}px`,
      height: `${height / scale}px`,
      scale,
    });
    frame.classList.toggle("ct-narrow", narrow);

    const sheet = new Sheet(scene, state, narrow);
    const seating = narrow
      ? narrowSeating(scene, sheet.first)
      : wideSeating(scene, sheet.first, width / scale, height / scale);
    layOut(sheet, seating, state.said);
    markPicks(sheet, state.selected);
    for (const name of ["under", "over", "props"]) layers[name].replaceChildren(...sheet[name]);
    layers.words.replaceChildren(...described(sheet));
    redeal(
      layers.cards,
      cards,
      sheet.cards,
      animate && !matchMedia("(prefers-reduced-motion: reduce)").matches,
    );
    offerPicks(layers.picks, sheet, state.selected, onPick);
    cards = sheet.cards;
  }

  new ResizeObserver(() => state && drawnAt !== frameSize() && paint(false)).observe(frame);

  return {
    draw({ zones, facts, names, viewpoint, said, pickable, selected, animate }) {
      state = {
        zones: zones ?? {},
        facts: facts ?? {},
        names: names ?? [],
        viewpoint,
        said: said ?? {},
        pickable: pickable ?? [],
        selected: selected ?? [],
      };
      paint(animate);
    },
  };
}
