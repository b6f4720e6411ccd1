// Rebuilds a table's zones from its events alone, without the rules.
// The events may be one seat's, or from a file that leaves cards out: `??` is a card not known.

export const HIDDEN = "??";
export const EVERYBODY = -1;
const SPECTATOR = 1 << 15;
const ORDER = [..."23456789TJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
const PLACE = new Map([...ORDER, "Jk", HIDDEN].map((face, place) => [face, place]));

/** A viewer is a seat's number, "spectator", or "all". Events' audiences are masks of these bits. */
export function bitsOf(viewer) {
  if (viewer === "all") return EVERYBODY;
  return viewer === "spectator" ? SPECTATOR : 1 << viewer;
}

export function cardsOf(event) {
  return event.cards ? event.cards.split(" ") : [];
}

export function emptyZones(stage) {
  const empty = ({ name, audience, layout }) => [
    name,
    { cards: [], down: 0, audience, sorted: layout === "fan" },
  ];
  return Object.fromEntries(stage.zones.map(empty));
}

/** The zones after an event. Those before it are left as they were, so that frames can share them. */
export function follow(zones, event, stage) {
  const cards = cardsOf(event);
  const source = zones[event.source];
  const changing = (changes) => ({ ...zones, [event.source]: { ...source, ...changes } });
  switch (event.kind) {
    case "deal": {
      const fresh = emptyZones(stage);
      fresh.stock.cards = Array(stage.pack_size).fill(HIDDEN);
      return fresh;
    }
    case "cards": {
      const after = changing(without(source, cards));
      after[event.target] = adding(after[event.target], cards, event.how);
      return after;
    }
    case "flip": {
      const down = source.down - cards.length;
      return changing({ down, cards: source.cards.toSpliced(down, cards.length, ...cards) });
    }
    case "cover":
      return changing({ down: source.cards.length });
    case "expose":
      return changing({ cards, down: 0, audience: EVERYBODY });
    case "shuffle":
      // No event gives the new order. It shows only as the cards are dealt.
      return changing({ cards: source.cards.map(() => HIDDEN) });
    default:
      return zones;
  }
}

/** Each zone's faces, bottom first, as one viewer sees them. */
export function facesOf(zones, viewer) {
  const bits = bitsOf(viewer);
  const faces = (name, { cards, down, audience }) => {
    // A stock lies face down even here, or it would look like the discards.
    const shown = viewer === "all" ? name !== "stock" || audience : audience & bits;
    const covered = shown ? (viewer === "all" ? 0 : down) : cards.length;
    return cards.map((face, index) => (index < covered ? HIDDEN : face));
  };
  return Object.fromEntries(Object.entries(zones).map(([name, zone]) => [name, faces(name, zone)]));
}

function without(zone, taken) {
  const cards = [...zone.cards];
  const top = cards.slice(-taken.length);
  if (String(top.toSorted()) === String(taken.toSorted())) {
    cards.length -= taken.length;
    return { cards, down: Math.min(zone.down, cards.length) };
  }
  let { down } = zone;
  for (const face of taken) {
    const place = placeOf(face, cards, down);
    if (place < down) down -= 1;
    cards.splice(place, 1);
  }
  return { cards, down };
}

/** Of twins, the rules take the top card, or else the lowest that is face up. */
function placeOf(face, cards, down) {
  const top = cards.length - 1;
  if (cards[top] === face) return top;
  const places = [cards.indexOf(face, down), cards.lastIndexOf(face), cards.lastIndexOf(HIDDEN)];
  return places.find((place) => place >= 0) ?? top;
}

function adding(zone, added, how) {
  const cards = how === "under" ? [...added, ...zone.cards] : [...zone.cards, ...added];
  if (zone.sorted) cards.sort((one, other) => PLACE.get(one) - PLACE.get(other));
  return { ...zone, cards, down: zone.down + (how === "down" ? added.length : 0) };
}
