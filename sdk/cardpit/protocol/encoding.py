"""Writes a seat's turns and results as protocol messages. `cardpit.protocol.decoding` reads them.

Protobuf reads concatenated fields as one message, in any order. So a turn is joined from pieces,
nearly all of which an earlier turn has already made.
"""

from cardpit.protocol.event_encoding import BySeat, event_cache
from cardpit.protocol.fields import LENGTH_DELIMITED, delimited, doubles, headers
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.caching import Cache
from cardpit_engine.cards import HIDDEN, encoded
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.moves import PICK
from cardpit_engine.rules import Rules
from cardpit_engine.zones import Zone

MAX_CACHED_MOVES = 24  # a longer list is mostly choices of cards, which seldom come again
KEPT_EVENTS = 64  # at a table, before those that every seat has been sent are dropped

_TURN = headers(pb.Batch.TURNS_FIELD_NUMBER)
_HAND, _FACTS = headers(pb.Turn.HAND_FIELD_NUMBER), headers(pb.Turn.FACTS_JSON_FIELD_NUMBER)
_END_EVENT = bytes([pb.End.EVENTS_FIELD_NUMBER << 3 | LENGTH_DELIMITED])
_clock = doubles(pb.Turn.CLOCK_FIELD_NUMBER)


def encode_batch(parts: list[bytes]) -> bytes:
    """The `RefereeMessage` for a batch, from parts that the functions below have made."""
    return delimited(pb.RefereeMessage.BATCH_FIELD_NUMBER, b"".join(parts))


def encode_start(table: int, seat: int, rng_seed: str) -> bytes:
    start = pb.Start(table=table, seat=seat, rng_seed=rng_seed)
    return pb.Batch(starts=[start]).SerializeToString()


def encode_turn(table: int, game: RecordedGame, seat: int, clock: float) -> bytes:
    """The seat's turn. Call it once a decision, in place of `game.turn`."""
    moves, ranges, facts_json = game.turn_parts(seat)
    parts = (game.encoder or _new_encoder(game)).view(seat)
    parts += _tables[table], _FACTS[len(facts_json)], facts_json, _clock(clock)
    if len(moves) <= MAX_CACHED_MOVES:
        parts += map(_move, moves)
    else:
        parts.append(pb.Turn(moves=moves).SerializeToString())
    for verb, amounts in ranges.items():
        parts.append(_ranges[verb, amounts.start, amounts[-1], amounts.step])
    turn = b"".join(parts)
    return _TURN[len(turn)] + turn


def encode_end(table: int, game: RecordedGame, seat: int) -> bytes:
    """The seat's result, in place of `game.result`."""
    parts = [pb.End(table=table, scores=game.scores, capped=game.capped).SerializeToString()]
    # An event is the same here as in a turn, apart from its first byte, the field's number.
    events = (game.encoder or _new_encoder(game)).events(seat)
    parts += [_END_EVENT + event[1:] for event in events if event]
    return delimited(pb.Batch.ENDS_FIELD_NUMBER, b"".join(parts))


def _new_encoder(game: RecordedGame) -> "_ViewEncoder":
    game.encoder = encoder = _ViewEncoder(game.secret_table)
    return encoder


class _ZoneEncoder:
    """One zone of one table. It keeps the zone's field as it is for a seat that sees every card."""

    __slots__ = ("cards", "hidden", "shown", "text", "zone")

    def __init__(self, zone: Zone) -> None:
        self.zone, self.hidden = zone, _hidden_zones[zone.name]
        self.cards: list[int] | None = None  # those that `text` and `shown` were made from
        self.text = self.shown = b""

    def update(self) -> None:
        self.cards = cards = [*self.zone]
        self.text = text = encoded(cards)
        hidden = self.hidden[len(cards)]
        self.shown = hidden[: len(hidden) - len(text)] + text


class _ViewEncoder:
    """Makes the fields that differ between a table's seats: the events, zones and hand."""

    def __init__(self, table: Rules) -> None:
        self._table, self._events = table, event_cache(table.seats).__getitem__
        self._encoded: list[BySeat] = []  # the log, apart from its first `_dropped` entries
        self._dropped, self._offsets = 0, [0] * table.seats  # how much each seat has been sent
        self._zones = [_ZoneEncoder(zone) for zone in table.zones]
        by_name = {one.zone.name: one for one in self._zones}
        self._hands = [by_name.get(f"hand{seat}") for seat in range(table.seats)]
        self._picks = PICK.name in table.notation.verbs

    def events(self, seat: int) -> list[bytes]:
        """The seat's events since the last call for it. One that it did not see is empty."""
        encoded, offsets = self._encoded, self._offsets
        encoded += map(self._events, self._table.log[self._dropped + len(encoded) :])
        events = []
        for by_seat in encoded[offsets[seat] - self._dropped :]:
            events.append(by_seat[seat])
        offsets[seat] = self._dropped + len(encoded)
        if len(encoded) > KEPT_EVENTS and (sent := min(offsets) - self._dropped):
            del encoded[:sent]
            self._dropped += sent
        return events

    def view(self, seat: int) -> list[bytes]:
        """The seat's `events`, and the cards that it sees now."""
        parts, bit = self.events(seat), 1 << seat
        hand = self._hands[seat]
        for one in self._zones:
            zone = one.zone
            if not zone.audience & bit:
                parts.append(one.hidden[len(zone)])
            elif zone.down:
                parts.append(_zone_field(zone.name, zone.faces(bit)))
            else:
                if zone != one.cards:
                    one.update()
                parts.append(one.shown)
                if one is hand:
                    parts += _HAND[len(one.text)], one.text
                    hand = None
        if hand:  # of which the seat does not see every card
            parts.append(pb.Turn(hand=" ".join(hand.zone.faces(bit))).SerializeToString())
        if self._picks:
            picked = self._table.picked_faces(bit)
            parts.append(_zone_field("picked", picked) if picked else _hidden_zones["picked"][0])
        return parts


def _zone_field(name: str, cards: list[str]) -> bytes:
    """One entry of `Turn.zones`. It ends with the cards."""
    entry = delimited(1, name.encode()) + delimited(2, " ".join(cards).encode())
    return delimited(pb.Turn.ZONES_FIELD_NUMBER, entry)


def _range_field(key: tuple[str, int, int, int]) -> bytes:
    verb, least, most, step = key
    return pb.Turn(ranges={verb: pb.Range(least=least, most=most, step=step)}).SerializeToString()


def _hidden_zone(name: str) -> Cache[int, bytes]:
    return Cache(lambda count: _zone_field(name, [HIDDEN] * count))


# These are shared by all tables. Each value follows from its key, and so can tell a seat no more.
_tables = Cache[int, bytes](lambda table: pb.Turn(table=table).SerializeToString())
_move = Cache[str, bytes](lambda move: pb.Turn(moves=[move]).SerializeToString()).__getitem__
_ranges = Cache(_range_field)
_hidden_zones = Cache(_hidden_zone, limit=256)  # by the zone's name, and then by its size
