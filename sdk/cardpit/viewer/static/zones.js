// Rebuilds a table's zones from its events alone, without the rules.
// The events may be one seat's, or from a file that leaves cards out: `??` is a card not known.

export const HIDDEN = "??";
export const EVERYBODY = -1;
const SPECTATOR = 1 << 15;
const ORDER = [..."23456789TJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
const SORT_ORDER = new Map([...ORDER, "Jk", HIDDEN].map((face, place) => [face, place]));

/**
 * The bits that stand for a viewer in an event's audience. A viewer is a seat's number, "spectator" or "all".
 */
export function audienceBits(viewer) {
  if (viewer === "all") return EVERYBODY;
  return viewer === "spectator" ? SPECTATOR : 1 << viewer;
}

export function cardsOf(event) {
  return event.cards ? event.cards.split(" ") : [];
}

export function emptyZones(spec) {
  const empty = ({ name, audience, layout }) => [
    name,
    { cards: [], down: 0, audience, sorted: layout === "fan" },
  ];
  return Object.fromEntries(spec.zones.map(empty));
}

/** The zones after an event. Those before it are left as they were, so that frames can share them. */
export function applyEvent(zones, event, spec) {
  const cards = cardsOf(event);
  const source = zones[event.source];
  const withSource = (changes) => ({ ...zones, [event.source]: { ...source, ...changes } });
  switch (event.kind) {
    case "deal": {
      const dealt = emptyZones(spec);
      dealt.stock.cards = Array(spec.pack_size).fill(HIDDEN);
      return dealt;
    }
    case "cards": {
      const after = withSource(removeCards(source, cards));
      after[event.target] = addCards(after[event.target], cards, event.how);
      return after;
    }
    case "flip": {
      const down = source.down - cards.length;
      return withSource({ down, cards: source.cards.toSpliced(down, cards.length, ...cards) });
    }
    case "cover":
      return withSource({ down: source.cards.length });
    case "expose":
      return withSource({ cards, down: 0, audience: EVERYBODY });
    case "shuffle":
      // No event gives the new order. It shows only as the cards are dealt.
      return withSource({ cards: source.cards.map(() => HIDDEN) });
    default:
      return zones;
  }
}

/** Each zone's faces, bottom first, as one viewer sees them. */
export function facesOf(zones, viewer) {
  const bits = audienceBits(viewer);
  const faces = (name, { cards, down, audience }) => {
    // A stock lies face down even here, or it would look like the discards.
    const shown = viewer === "all" ? name !== "stock" || audience : audience & bits;
    const covered = shown ? (viewer === "all" ? 0 : down) : cards.length;
    return cards.map((face, index) => (index < covered ? HIDDEN : face));
  };
  return Object.fromEntries(Object.entries(zones).map(([name, zone]) => [name, faces(name, zone)]));
}

function removeCards(zone, taken) {
  const cards = [...zone.cards];
  const top = cards.slice(-taken.length);
  if (String(top.toSorted()) === String(taken.toSorted())) {
    cards.length -= taken.length;
    return { cards, down: Math.min(zone.down, cards.length) };
  }
  let { down } = zone;
  for (const face of taken) {
    const place = indexToRemove(face, cards, down);
    if (place < down) down -= 1;
    cards.splice(place, 1);
  }
  return { cards, down };
}

/**
 * Which of several equal cards leaves. As in the engine, the top card, or else the lowest that is face up.
 */
function indexToRemove(face, cards, down) {
  const top = cards.length - 1;
  if (cards[top] === face) return top;
  const places = [cards.indexOf(face, down), cards.lastIndexOf(face), cards.lastIndexOf(HIDDEN)];
  return places.find((place) => place >= 0) ?? top;
}

function addCards(zone, added, how) {
  const cards = how === "under" ? [...added, ...zone.cards] : [...zone.cards, ...added];
  if (zone.sorted) cards.sort((one, other) => SORT_ORDER.get(one) - SORT_ORDER.get(other));
  return { ...zone, cards, down: zone.down + (how === "down" ? added.length : 0) };
}
