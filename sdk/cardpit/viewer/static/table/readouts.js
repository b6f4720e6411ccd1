// Turns facts into words, as a scene's readouts direct. A fact that is missing says nothing.

import { cardChip, isCard, rankSign, suitChip } from "./art/cards.js";
import { tagged } from "./elements.js";
import { SUIT_NAMES } from "./art/suits.js";

const READINGS = {
  table: (value) => value,
  seat: (value, seat) => value[seat],
  holder: (value, seat) => value === seat,
  partner: (value, seat) => (value + 2) % 4 === seat,
  place: (value, seat) => value.indexOf?.(seat) + 1,
};

export function factValue({ fact, of = "table", index }, { facts, seat }) {
  const value = facts[fact] ?? null;
  return value === null ? null : (READINGS[of](value, index ?? seat) ?? null);
}

/** Whether every condition of a hint's `when` is met. */
export function applies({ when = [] }, view) {
  return when.every((condition) => {
    const value = factValue(condition, view);
    return condition.among ? condition.among.includes(value) : Boolean(value);
  });
}

export function grouped(number) {
  return typeof number === "number"
    ? number.toLocaleString("en").replace("-", "−")
    : String(number);
}

/** A bid or a call: `4s`, `3nt`, `open_misere`. */
export function bidSign(bid) {
  const [, level, strain] = /^(\d+)([cdhs]|nt)$/.exec(bid) ?? [];
  if (!level) return sentenceCase(bid);
  return strain === "nt" ? `${level}NT` : suitChip(strain, level);
}

export function sentenceCase(word) {
  return String(word)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());
}

const FORMS = {
  number: grouped,
  signed: (value) => (value > 0 ? "+" : "") + grouped(value),
  word: sentenceCase,
  suit: (value) => (Object.hasOwn(SUIT_NAMES, value) ? suitChip(value) : sentenceCase(value)),
  rank: rankSign,
  card: cardChip,
  bid: bidSign,
  name: (value, view) => tagged("bdi", "", view.nameOf(value)),
};

/** A readout as an element, or null if it has nothing to say just now. */
export function readout(hint, view) {
  if (!(hint.fact in view.facts) || !applies(hint, view)) return null;
  const value = factValue(hint, view);
  const made = (...content) => tagged("span", `ct-readout ct-${hint.tone ?? "plain"}`, ...content);
  const word = hint.words?.[String(value)];
  if (word !== undefined) return word ? made(word) : null;
  if (!hint.text || !(value || (value === 0 && hint.zero))) return null;
  const [before, after] = hint.text.split("{}");
  if (after === undefined) return made(before);
  return made(before, tagged("b", "", FORMS[hint.form ?? "number"](value, view)), after);
}

export function readouts(hints, view) {
  return hints.map((hint) => readout(hint, view)).filter(Boolean);
}

/** A move's text, with its cards and bids drawn as chips. */
export function spokenMove(text) {
  return text.split(/(\s+)/).map((word) => {
    if (isCard(word)) return cardChip(word);
    return /^\d+([cdhs]|nt)$/.test(word) ? bidSign(word) : word.replaceAll("_", " ");
  });
}
