// Puts moves and events into words. A phrase is a list of strings, `{ card }`, `{ suit, level }` and `{ name }`.

import { EVERYBODY, HIDDEN, audienceBits, cardsOf } from "./zones.js";

const CARD = /^([2-9TJQKA][cdhs]|Jk|\?\?)$/;
const SUIT = /^[cdhs]$/;
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

// The text of each announcement, with `#` for its amount. Any other is shown by its name.
const ANNOUNCEMENTS = {
  ante: "anted #",
  blind: "posted a blind of #",
  blocked: "The deal is blocked",
  book: "laid down a book",
  bought: "bought the discard",
  canasta: "made a canasta",
  capture: "captured # cards",
  challenge: "made the challenge",
  deadwood: "had # in deadwood",
  defended: "beat off the attack",
  down: "went down",
  false_snap: "called a false snap",
  fish: "said “Go fish”",
  foul: "fouled",
  game: "won a game",
  jackpot: "won a jackpot of #",
  letter: "got letter number #",
  meld: "showed a meld worth #",
  missed_call: "missed the call",
  moon: "shot the moon",
  muck: "mucked",
  out: "went out",
  pair: "made a pair",
  pickup: "picked up the cards",
  pot: "won # from the pot",
  race: "got there first",
  refund: "took back #",
  round: "won the round",
  royalties: "earned # in royalties",
  safe: "got safely out",
  score: "scored #",
  skip: "missed a turn",
  snap: "snapped up # cards",
  spit: "Spit!",
  spoon: "took a spoon",
  trick: "took the trick",
  war: "War!",
};

const spaced = (word) => word.replaceAll("_", " ");
const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const chips = (faces) => faces.map((card) => ({ card }));
const pluralRank = (rank) => `${RANKS[rank] ?? rank}s`;

function bid(word) {
  const [, level, strain] = word.match(/^(\d+)(nt|[cdhs])$/) ?? [];
  if (!level) return spaced(word);
  return strain === "nt" ? `${level}NT` : { suit: strain, level };
}

// How to word an argument, by its label in the game's declaration.
const ARGUMENTS = {
  BID: bid,
  CENTRE: (word) => `to centre ${word}`,
  END: (word) => `at the ${word} end`,
  MELD: (word) => `on meld ${word}`,
  PILE: (word) => `pile ${word}`,
  POSITION: (word) => `position ${word}`,
  RANK: pluralRank,
  ROW: (word) => `in the ${word}`,
  SUIT: (word) => (SUIT.test(word) ? { suit: word } : `and ${word}`),
  TOTAL: (word) => `to ${word}`,
  call: (word) => `and ${word}`,
};

/** Adds the seat's number to each name that several seats share. */
export function uniqueNames(names) {
  const shared = (name) => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, seat) => (shared(name) ? `${name} #${seat}` : name));
}

export class Narrator {
  constructor(spec, names) {
    this.spec = spec;
    this.names = names;
    this.zones = new Map(spec.zones.map((zone) => [zone.name, zone]));
  }

  /** The phrase for a move. `moved` are the cards that a move from zone to zone carries. */
  move(text, moved = []) {
    const [verb, ...words] = text.split(" ");
    return [capitalize(spaced(verb)), ...this.#describeArguments(this.spec.verbs[verb] ?? [], words, moved)];
  }

  /** The lines, `{ seat, phrase, kind }` each, that describe one move's events to a viewer. */
  describe(events, viewer) {
    const visible = events.filter((event) => (event.audience ?? EVERYBODY) & audienceBits(viewer));
    const seen = mergeCardEvents(visible.map((event) => redact(event, viewer)));
    const named = seen.flatMap((event) => event.move?.split(" ") ?? []);
    const dealing = seen[0]?.kind === "deal";
    const moved = cardsOf(seen.find((event) => event.kind === "cards") ?? {});
    return seen.flatMap((event) => {
      const { kind, seat } = event;
      if (kind === "move") return { kind, seat, phrase: this.move(event.move, moved) };
      if (kind === "deal") return { kind, phrase: [`Deal ${event.amount}`] };
      if (kind === "score" && !event.amount && this.names.length > 1) return [];
      if (!event.source) return { kind, seat, phrase: [announcement(event)] };
      const line = dealing ? null : this.#describeCards(event, named);
      return line ? { kind, ...line } : [];
    });
  }

  /** The moves to show beside the seats. Those made with cards are left out, since the cards show them. */
  movesBySeat(moves, viewer) {
    const visible = moves.filter((event) => (event.audience ?? EVERYBODY) & audienceBits(viewer));
    const labels = ({ move }) => (this.spec.verbs[move.split(" ")[0]] ?? []).join();
    const cardless = visible.filter(
      (event) => !/CARD|PILE|POSITION|SEAT|KIND|RANK,COUNT/.test(labels(event)),
    );
    return Object.fromEntries(cardless.map(({ seat, move }) => [seat, move]));
  }

  #describeArguments(labels, words, moved) {
    const [first, second, third] = words;
    switch (labels.join(" ")) {
      case "CARD...":
        return words.length ? chips(words) : ["nothing"];
      case "SOURCE COUNT TARGET":
        return [...(moved.length ? chips(moved) : [this.#label(first)]), `to ${this.#label(third)}`];
      case "RANK COUNT":
        return [second === "1" ? `one ${RANKS[first] ?? first}` : `${second} × ${RANKS[first] ?? first}`];
      case "RANK KIND":
        return [second === "natural" ? pluralRank(first) : `${pluralRank(first)} with a ${second}`];
      case "KIND...":
        return words.length
          ? [`with ${first === second ? "two naturals" : `a ${first} and a ${second}`}`]
          : [];
      case "SIDE STAKE":
        return [second, `on ${first}`];
      case "SEAT RANK":
        return [{ name: this.names[first] }, `for ${pluralRank(second)}`];
    }
    return words.map((word, index) => {
      const label = labels[index]?.replace(/[[\]]/g, "");
      if (Object.hasOwn(ARGUMENTS, label)) return ARGUMENTS[label](word);
      return CARD.test(word) ? { card: word } : spaced(word);
    });
  }

  /**
   * The line for an event with cards, if any. Cards that the move named, or that were visible, are left out.
   */
  #describeCards(event, named) {
    const cards = cardsOf(event);
    const known = cards.some((face) => face !== HIDDEN);
    const lineAbout = (zone, verb, what) => {
      const seat = this.#owner(zone);
      return { seat, phrase: [seat === undefined ? `${capitalize(this.#label(zone))}:` : verb, ...what] };
    };
    switch (event.kind) {
      case "flip":
        return known && { phrase: ["Turned up", ...chips(cards)] };
      case "expose":
      case "show":
        return known && lineAbout(event.source, "showed", chips(cards));
      case "shuffle":
        return lineAbout(
          event.source,
          "shuffled",
          this.#owner(event.source) === undefined ? ["shuffled"] : [],
        );
      case "cards": {
        const [source, target] = [event.source, event.target].map((name) => this.zones.get(name));
        const toHand = target.group === "hand" || target.group === "drawn";
        if (!known)
          return toHand && cards.length > 1 && lineAbout(target.name, "got", [`${cards.length} cards`]);
        const shown = source.audience !== EVERYBODY && target.audience === EVERYBODY && event.how !== "down";
        const played = !toHand && cards.every((face) => named.includes(face));
        if (played || !(toHand || shown) || cards.length > 13) return null;
        if (source.name === "stock" || toHand) return lineAbout(target.name, "got", chips(cards));
        return lineAbout(source.name, "laid", chips(cards));
      }
    }
    return null;
  }

  #label(zone) {
    return this.spec.scene.zones[zone]?.label ?? zone;
  }

  #owner(zone) {
    return this.spec.scene.zones[zone]?.seat;
  }
}

/** Merges consecutive events that move cards in the same way. */
function mergeCardEvents(events) {
  const all = [];
  for (const event of events) {
    const last = all.at(-1);
    const follows =
      event.kind === "cards" &&
      ["kind", "source", "target", "how"].every((key) => last?.[key] === event[key]);
    if (follows) all[all.length - 1] = { ...last, cards: `${last.cards} ${event.cards}` };
    else all.push(event);
  }
  return all;
}

/** The event with its cards hidden, if the viewer did not see them. */
function redact(event, viewer) {
  if (viewer === "all" || (event.seen ?? EVERYBODY) & audienceBits(viewer)) return event;
  const hide = (text) =>
    text
      ?.split(" ")
      .map((word) => (CARD.test(word) ? HIDDEN : word))
      .join(" ");
  return { ...event, move: hide(event.move), cards: hide(event.cards) };
}

function announcement({ kind, amount }) {
  const words = Object.hasOwn(ANNOUNCEMENTS, kind) ? ANNOUNCEMENTS[kind] : `${spaced(kind)} #`;
  return words.replace("#", amount?.toLocaleString("en").replace("-", "−") ?? "").trim();
}
