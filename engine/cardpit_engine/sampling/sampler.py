"""Builds whole tables that a seat could not tell from the one at which it sits."""

from random import Random
from typing import TYPE_CHECKING

from cardpit_engine import catalog
from cardpit_engine.cards import CARD, HIDDEN
from cardpit_engine.rules import Rules
from cardpit_engine.sampling.assigner import CardAssigner
from cardpit_engine.sampling.history import Cursor, this_deal
from cardpit_engine.sampling.tracker import Tracker

if TYPE_CHECKING:
    from cardpit_engine.bots import Turn

DRAWS, SWAPS_A_DRAW = 50, 1000

NOT_FROM_A_TABLE = (
    "this turn's zones do not follow from its seat's events; sample a turn as the table gave it, "
    "or a copy of one, and leave its zones unchanged"
)


class Sampler:
    """The work that all of one turn's samples share."""

    def __init__(self, turn: "Turn", cursor: Cursor) -> None:
        self._cursor = cursor
        self._table = table = _bare_table(turn)
        tracker = _catch_up(table, turn.seat, cursor)
        places = tracker.places
        self._card = places.card
        self._masks: list[int] = []
        self._spots: list[tuple[int, slice]] = []  # a zone's number, and its share of the masks
        for number, zone in enumerate(table.zones):
            known, faces = places.zones[zone.name], turn.zones[zone.name]
            hidden = tracker.hidden(known)
            if (len(known), hidden) != (len(faces), faces.count(HIDDEN)):
                raise ValueError(NOT_FROM_A_TABLE)
            zone.audience, zone.down = known.audience, known.down
            zone += [CARD[face] for face in faces[hidden:]]
            if hidden:
                self._spots.append((number, slice(len(self._masks), len(self._masks) + hidden)))
                self._masks += [mask & places.live for mask in known[:hidden]]
        self._assigner = CardAssigner(self._masks)

    def table(self) -> Rules:
        rng = Random(self._cursor.next_seed())
        for _ in range(DRAWS):
            table = self._corrected(self._assigner.draw(rng), rng)
            if not table.misplaced():
                break
        table.seed = f"{rng.getrandbits(128):032x}"
        return table

    def _laid_out(self, tags: list[int]) -> Rules:
        table = self._table.clone()
        for number, share in self._spots:
            zone = table.zones[number]
            zone[:0] = map(self._card, tags[share])
            if zone.sorted:
                zone.sort()
        return table

    def _corrected(self, tags: list[int], rng: Random) -> Rules:
        """Swap misplaced cards with others, keeping each swap that makes things no worse."""
        table, masks = self._laid_out(tags), self._masks
        wrong = table.misplaced()
        for _ in range(SWAPS_A_DRAW if wrong else 0):
            suspects = [
                at
                for number, share in self._spots
                for at in range(share.start, share.stop)
                if (table.zones[number].name, self._card(tags[at])) in wrong
            ]
            if not suspects:
                break
            one = rng.choice(suspects)
            other = rng.choice(
                [at for at, tag in enumerate(tags) if tag & masks[one] and tags[one] & masks[at]]
            )
            swapped = tags.copy()
            swapped[one], swapped[other] = tags[other], tags[one]
            trial = self._laid_out(swapped)
            if len(still_wrong := trial.misplaced()) <= len(wrong):
                table, tags, wrong = trial, swapped, still_wrong
        return table


def _bare_table(turn: "Turn") -> Rules:
    """The turn's options and facts, and no cards yet."""
    table = catalog.rules_for(turn.game)(turn.seats, dict(turn.options), "")
    for name, declared in table.declared.facts.items():
        value = turn.facts[name]
        if isinstance(value, list):
            value = tuple(value) if isinstance(declared.initial, tuple) else value.copy()
        setattr(table, name, value)
    table.picked = tuple(CARD[face] for face in turn.zones.get("picked", ()))
    return table


def _catch_up(table: Rules, seat: int, cursor: Cursor) -> Tracker:
    """Follow the seat's events up to the cursor, from where the last sample left off."""
    diary, (start, tracker) = cursor.diary, cursor.diary.followed or (0, None)
    if start > cursor.mark:  # a turn that the bot kept from earlier
        start, tracker = 0, None
    diary.followed = None
    for event in this_deal(diary.read(start, cursor.mark)):
        if event.kind == "deal":
            tracker = Tracker(table.zones, table.pack(), seat)
        if tracker:
            tracker.follow(event)
            table.deduce(event, tracker)
    if not tracker:
        raise ValueError(NOT_FROM_A_TABLE)
    diary.followed = cursor.mark, tracker
    return tracker
