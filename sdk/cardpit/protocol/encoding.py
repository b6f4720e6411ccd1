"""Writes a seat's turns and results as protocol messages. `cardpit.protocol.decoding` reads them.

Protobuf reads concatenated fields as one message, in any order. So a turn is joined from pieces,
nearly all of which an earlier turn has already made.
"""

from collections.abc import Sequence

from cardpit.protocol.event_encoding import event_cache
from cardpit.protocol.fields import LENGTH_DELIMITED, delimited, doubles, headers
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.caching import Cache
from cardpit_engine.cards import HIDDEN, encoded
from cardpit_engine.matches.recorded_game import RecordedGame, turn_parts
from cardpit_engine.moves import PICK

MAX_CACHED_MOVES = 24  # a longer list is mostly choices of cards, which seldom come again
KEPT_FIELDS = 128  # at a table, before the events that every seat has been sent are dropped

Ask = tuple[int, RecordedGame, int, float]
"""A table's number on the wire, its game, the seat that is to act, and the seat's clock."""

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


def encode_turns(asks: Sequence[Ask]) -> bytes:
    """A turn for each of the asks. Ask once for each decision, in place of `game.turn`.

    Each stage is done for all of them before the next, which keeps its code in the CPU's caches.
    """
    seats = [ask[1:3] for ask in asks]
    every_parts = turn_parts(seats)
    views: list[list[bytes]] = [
        (game.encoder or _new_encoder(game)).events(seat) for game, seat in seats
    ]
    for (game, seat), view in zip(seats, views, strict=True):
        game.encoder.add_cards(view, seat)
    turns: list[bytes] = []
    for ask, (moves, ranges, facts), view in zip(asks, every_parts, views, strict=True):
        view += _tables[ask[0]], _FACTS[len(facts)], facts, _clock(ask[3])
        if len(moves) > MAX_CACHED_MOVES:
            view.append(pb.Turn(moves=moves).SerializeToString())
        else:
            view += map(_move, moves)
        for verb in ranges:
            amounts = ranges[verb]
            view.append(_ranges[verb, amounts.start, amounts.stop, amounts.step])
        turn = b"".join(view)
        turns += _TURN[len(turn)], turn
    return b"".join(turns)


def encode_end(table: int, game: RecordedGame, seat: int) -> bytes:
    """The seat's result, in place of `game.result`."""
    parts = [pb.End(table=table, scores=game.scores, capped=game.capped).SerializeToString()]
    # An event is the same here as in a turn, apart from its first byte, the field's number.
    events = (game.encoder or _new_encoder(game)).events(seat)
    parts += [_END_EVENT + event[1:] for event in events if event]
    return delimited(pb.Batch.ENDS_FIELD_NUMBER, b"".join(parts))


def _new_encoder(game: RecordedGame) -> "_ViewEncoder":
    game.encoder = encoder = _ViewEncoder(game)
    return encoder


class _ZoneFields:
    """One zone of one table as fields: hidden, empty, and as a seat last saw all of its cards."""

    __slots__ = ("cards", "empty", "hidden", "shown", "text")

    def __init__(self, name: str) -> None:
        self.hidden = _hidden_zones[name]
        self.empty = self.hidden[0]
        self.cards: list[int] = []  # those that `text` and `shown` were made from
        self.text = self.shown = b""


class _ViewEncoder:
    """Makes the fields that differ between a table's seats: the events, zones and hand."""

    def __init__(self, game: RecordedGame) -> None:
        self._table = table = game.secret_table
        self._encode, self._for_record = event_cache(table.seats).__getitem__, game.entry_pieces
        # The latest log entries, each as a field for every seat and then one for the record.
        self._fields: list[bytes] = []
        self._offsets = [0] * table.seats  # where in those each seat's next event begins
        self._zones = [(zone, _ZoneFields(zone.name)) for zone in table.zones]
        by_name = {zone.name: zone for zone in table.zones}
        self._hands = [by_name.get(f"hand{seat}") for seat in range(table.seats)]
        self._picks = PICK.name in table.notation.verbs

    def events(self, seat: int) -> list[bytes]:
        """The seat's events since the last call for it. One that it did not see is empty."""
        fields, offsets, encode = self._fields, self._offsets, self._encode
        before, seats = len(fields), len(offsets)
        for entry in self._table.log[len(self._for_record) :]:
            fields += encode(entry)
        self._for_record += fields[before + seats :: seats + 1]
        events = fields[offsets[seat] + seat :: seats + 1]
        offsets[seat] = len(fields)
        if before > KEPT_FIELDS and (sent := min(offsets)):
            del fields[:sent]
            self._offsets = [offset - sent for offset in offsets]
        return events

    def add_cards(self, parts: list[bytes], seat: int) -> None:
        """Adds the zones and the hand, as the seat sees them now."""
        hand, bit = self._hands[seat], 1 << seat
        for zone, one in self._zones:
            if not zone:
                parts.append(one.empty)
            elif not zone.audience & bit:
                parts.append(one.hidden[len(zone)])
            elif zone.down:
                parts.append(_zone_field(zone.name, zone.faces(bit)))
            else:
                if zone != one.cards:
                    one.cards = cards = [*zone]
                    one.text = text = encoded(cards)
                    one.shown = one.hidden[len(cards)][: -len(text)] + text
                parts.append(one.shown)
                if zone is hand:
                    parts += _HAND[len(one.text)], one.text
                    hand = None
        if hand:  # of which the seat does not see every card
            parts.append(pb.Turn(hand=" ".join(hand.faces(bit))).SerializeToString())
        if self._picks:
            picked = self._table.picked_faces(bit)
            parts.append(_zone_field("picked", picked) if picked else _hidden_zones["picked"][0])


def _zone_field(name: str, cards: list[str]) -> bytes:
    """One entry of `Turn.zones`. It ends with the cards."""
    entry = delimited(1, name.encode()) + delimited(2, " ".join(cards).encode())
    return delimited(pb.Turn.ZONES_FIELD_NUMBER, entry)


def _range_field(key: tuple[str, int, int, int]) -> bytes:
    verb, start, stop, step = key
    span = pb.Range(least=start, most=range(start, stop, step)[-1], step=step)
    return pb.Turn(ranges={verb: span}).SerializeToString()


def _hidden_zone(name: str) -> Cache[int, bytes]:
    return Cache(lambda count: _zone_field(name, [HIDDEN] * count))


# These are shared by all tables. Each value follows from its key, and so can tell a seat no more.
_tables = Cache[int, bytes](lambda table: pb.Turn(table=table).SerializeToString())
_move = Cache[str, bytes](lambda move: pb.Turn(moves=[move]).SerializeToString()).__getitem__
_ranges = Cache(_range_field)
_hidden_zones = Cache(_hidden_zone, limit=256)  # by the zone's name, and then by its size
