// A slider for the moves that end in an amount.

import { textButton } from "../viewer/replay-controls.js";
import { el } from "../viewer/dom.js";
import { written } from "../viewer/move-list.js";

const TOO_MANY_BUTTONS = 20;

/**
 * One verb's offers as `{ range, stems, usual }`, where a move is a stem and an amount in the range.
 * Null if buttons serve better. A verb with no declared range may list one whole, as Baccarat does.
 */
export function stakesOf(offers, declared) {
  const parts = offers.map(({ move }) => move.match(/^(.*) (\d+)$/));
  if (!parts.every(Boolean)) return null;
  const stems = [...new Set(parts.map((part) => part[1]))];
  const amounts = [...new Set(parts.map((part) => Number(part[2])))].sort((one, other) => one - other);
  if (declared) return { range: declared, stems, usual: amounts };
  const range = { min: amounts[0], max: amounts.at(-1), step: amounts[1] - amounts[0] };
  const even = amounts.every((amount, index) => amount === range.min + index * range.step);
  const whole = even && offers.length === stems.length * amounts.length;
  return whole && offers.length >= TOO_MANY_BUTTONS ? { range, stems, usual: [] } : null;
}

export function stakeForm({ range, stems, usual }, { narrator, help, play }) {
  const [verb] = stems[0].split(" ");
  const submits = stems.map((value) =>
    el("button", { class: "viewer-button primary", value, title: help[verb] }),
  );
  const slider = el("input", {
    type: "range",
    ...range,
    "aria-label": `Amount to ${verb.replaceAll("_", " ")}`,
  });
  const number = el("input", { type: "number", ...range, required: true, "aria-label": "Exact amount" });
  const set = (amount, typing = false) => {
    slider.value = amount;
    if (!typing) number.value = amount;
    for (const submit of submits)
      submit.replaceChildren(...written(narrator.move(`${submit.value} ${amount}`)));
  };
  slider.addEventListener("input", () => set(slider.value));
  number.addEventListener("input", () => set(number.value, true));
  set(range.min);
  const onsubmit = (event) => {
    event.preventDefault();
    play(`${event.submitter.value} ${number.valueAsNumber}`);
  };
  const sizes = usual.map((amount) => textButton(String(amount), () => set(amount)));
  return el(
    "form",
    { class: "amount", onsubmit },
    submits,
    slider,
    number,
    sizes.length > 0 && el("div", { class: "sizes", role: "group", "aria-label": "Usual amounts" }, sizes),
  );
}
