"""What a seat knows for certain, worked out from its events without the engine's tracker.

It keeps plain faces, and forgets whatever a hidden move might have changed.
"""

from collections import Counter, defaultdict

SAME_COLOUR = dict(zip("csdh", "schd", strict=True))


class ReferenceTracker:
    def __init__(self, game):
        self.fans = {zone.name for zone in game._table.zones if zone.sorted}
        self.bowers = game.id in ("euchre", "five_hundred")
        self.pack = len(game._table.pack())
        self.reset()

    def reset(self):
        self.sizes = Counter(stock=self.pack)
        self.order = defaultdict(list)  # each zone's top cards, with None for an unknown one
        self.inside = defaultdict(Counter)  # cards in a zone, wherever in it
        self.just_received = defaultdict(Counter)  # those of them that came after the latest move
        self.played_hidden = set()  # the seats whose latest move named hidden cards
        self.tricks = []  # (hand, card led, card played)

    def follow(self, events):
        for event in events:
            seen = [face for face in event.cards if face != "??"]
            if event.kind == "deal":
                self.reset()
            elif event.kind == "move":
                self.just_received.clear()
                self.played_hidden.discard(f"hand{event.seat}")
                if "??" in event.move:
                    self.played_hidden.add(f"hand{event.seat}")
            elif event.kind == "shuffle":
                self.order[event.source] = []
            elif event.kind == "show":
                gone = Counter(self.order.get("trick", ()))
                self.inside[event.source] |= Counter(seen) - gone
            elif event.kind == "flip" and event.source.startswith("position"):
                self.order[event.source] = seen
            elif event.kind == "cards":
                self.moved(event, seen)

    def moved(self, event, seen):
        source, target, count = event.source, event.target, len(event.cards)
        order = self.order[source]
        if target == "trick":
            self.tricks.append((source, (self.order["trick"] or seen)[0], seen[0]))
        if seen:
            faces = seen
            self.inside[source] -= Counter(seen)
            self.just_received[source] -= Counter(seen)
            if Counter(order[-count:]) == Counter(seen) or not set(seen) <= set(order):
                del order[-count:]
            else:
                order.clear()
        else:
            whole = source not in self.fans and len(order) >= count
            faces = order[-count:] if whole and (count == 1 or event.how == "under") else []
            del order[-count:]
            certain = Counter(filter(None, order))
            kept = self.just_received[source] if source in self.played_hidden else Counter()
            left = self.inside[source]
            self.inside[source] = kept.copy() if source in self.fans else certain
            if self.sizes[source] == count:
                self.inside[target] += left - Counter(filter(None, faces))
        self.sizes[source] -= count
        self.inside[target] += Counter(filter(None, faces))
        self.just_received[target] += Counter(seen)
        if target not in self.fans:
            self.put(target, faces or [None] * count, event.how)
        self.sizes[target] += count

    def put(self, zone, faces, how):
        order = self.order[zone]
        if how == "under":
            order[:0] = faces + [None] * (self.sizes[zone] - len(order))
        else:
            order += faces

    def suit(self, face, facts):
        trumps = facts.get("trumps")
        if face == "Jk":
            return trumps or facts["joker_suit"]
        left_bower = self.bowers and trumps and face == f"J{SAME_COLOUR[trumps]}"
        return trumps if left_bower else face[1]

    def check(self, zones, facts):
        """Asserts that `zones`, with every card's face, agree with all that the seat knows."""
        for name, cards in self.inside.items():
            assert not cards - Counter(zones[name]), f"{name} should hold {cards}"
        for name, order in self.order.items():
            for known, face in zip(reversed(order), reversed(zones[name]), strict=False):
                assert known in (None, face), f"{name} should end with {order}"
        for hand, led, played in self.tricks:
            if (void := self.suit(led, facts)) != self.suit(played, facts):
                held = [face for face in zones[hand] if self.suit(face, facts) == void]
                assert not held, f"{hand} played {played} on {led}, so it cannot hold {held}"
