"""Frames that HTTP/2 allows and few clients send, and frames that it does not allow."""

from random import Random

import hpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardpit.protocol.http2 import (
    DATA,
    END_HEADERS,
    FRAME_HEAD,
    HEADERS,
    PING,
    PREFACE,
    RST_STREAM,
    SETTINGS,
    WINDOW_UPDATE,
)
from cardpit.referee.grpc_connection import (
    CONTINUATION,
    GOAWAY,
    HAS_PRIORITY,
    MAX_MESSAGE_BYTES,
    PADDED,
    GrpcConnection,
)

BLOCK = hpack.Encoder().encode({":method": "POST", ":path": "/play"})
HI = b"\0\0\0\0\2hi"


def frame(kind, flags, stream, body):
    return FRAME_HEAD.pack(len(body) << 8 | kind, flags, stream) + body


def connection(*frames):
    served = GrpcConnection(lambda headers: headers.get(b":path") == b"/play")
    served.feed(PREFACE + b"".join(frames))
    return served


def written(served, kind):
    """Takes the output, and returns the stream and the body of each frame of one kind."""
    found, output = [], served.output
    while output:
        first, _, stream = FRAME_HEAD.unpack_from(output)
        if first & 255 == kind:
            found.append((stream, bytes(output[9 : 9 + (first >> 8)])))
        del output[: 9 + (first >> 8)]
    return found


def test_padded_and_continued_frames_may_come_a_byte_at_a_time():
    served = connection()
    for byte in b"".join(
        [
            frame(0xF0, 0, 0, b"of no known type"),
            frame(HEADERS, PADDED | HAS_PRIORITY, 3, b"\2" + bytes(5) + BLOCK[:4] + bytes(2)),
            frame(CONTINUATION, END_HEADERS, 3, BLOCK[4:]),
            frame(DATA, PADDED, 3, b"\1\0\0\0\0\2h\0"),
            frame(DATA, 0, 3, b"i"),
        ]
    ):
        assert served.next_message() is None
        served.feed(bytes([byte]))
    assert (served.next_message(), served.ended) == (b"hi", False)


def test_a_reply_waits_for_the_clients_window():
    served = connection(
        frame(SETTINGS, 0, 0, b"\0\4\0\0\0\6"), frame(HEADERS, END_HEADERS, 1, BLOCK)
    )
    served.reply(b"abc")
    assert written(served, DATA) == [(1, b"\0\0\0\0\3a")]
    served.feed(frame(WINDOW_UPDATE, 0, 1, (99).to_bytes(4)))
    assert written(served, DATA) == [(1, b"bc")]


def test_a_second_call_is_refused_and_the_first_goes_on():
    served = connection(*(frame(HEADERS, END_HEADERS, stream, BLOCK) for stream in (1, 3)))
    served.feed(frame(DATA, 0, 3, b"\0\0\0\0\1b") + frame(DATA, 0, 1, b"\0\0\0\0\1a"))
    assert [stream for stream, _ in written(served, RST_STREAM)] == [3]
    assert (served.next_message(), served.next_message(), served.ended) == (b"a", None, False)


@pytest.mark.parametrize(("error", "message"), [(0, b"hi"), (2, None)])
def test_a_call_goes_on_after_a_goaway_with_no_error(error, message):
    goaway = frame(GOAWAY, 0, 0, bytes(4) + error.to_bytes(4) + b"why")
    served = connection(frame(HEADERS, END_HEADERS, 1, BLOCK), goaway, frame(DATA, 0, 1, HI))
    assert (served.next_message(), served.ended) == (message, bool(error))


def test_the_largest_message_may_come_in_one_frame():
    served, message = connection(frame(HEADERS, END_HEADERS, 1, BLOCK)), bytes(MAX_MESSAGE_BYTES)
    sent = frame(DATA, 0, 1, len(message).to_bytes(5) + message)
    for start in range(0, len(sent), 2**14):
        served.feed(sent[start : start + 2**14])
    assert (served.next_message(), served.ended) == (message, False)


@pytest.mark.parametrize(("window", "read", "size"), [(64, 64, 2**19), (2**16, 512, 2**23)])
def test_a_client_may_renew_its_windows_in_small_steps(window, read, size):
    setting = frame(SETTINGS, 0, 0, b"\0\4" + window.to_bytes(4))
    served = connection(setting, frame(HEADERS, END_HEADERS, 1, BLOCK))
    renewal = b"".join(frame(WINDOW_UPDATE, 0, stream, read.to_bytes(4)) for stream in (0, 1))
    served.reply(bytes(size))
    while served.held:
        served.feed(renewal * (window // read))
    assert sum(len(body) for _, body in written(served, DATA)) == 5 + size


def test_the_end_of_the_call_closes_the_clients_half_too():
    served = connection(frame(HEADERS, END_HEADERS, 1, BLOCK))
    served.finish()
    assert written(served, RST_STREAM) == [(1, bytes(4))]


def test_an_endless_number_in_the_headers_ends_the_connection():
    assert connection(frame(HEADERS, END_HEADERS, 1, b"\xff" * 9000 + b"\1")).ended


def test_a_damaged_conversation_never_raises_however_it_is_cut_up():
    rng, endings = Random(0), set()
    whole = PREFACE + b"".join(
        [
            frame(SETTINGS, 0, 0, b"\0\1\0\0\0\0\0\4\0\0\0\6\0\5\0\0\x40\0"),
            frame(HEADERS, PADDED | HAS_PRIORITY, 1, b"\1" + bytes(5) + BLOCK[:4] + bytes(1)),
            frame(CONTINUATION, END_HEADERS, 1, BLOCK[4:]),
            frame(DATA, PADDED, 1, b"\0" + HI),
            frame(PING, 0, 0, bytes(8)),
            frame(HEADERS, END_HEADERS, 3, BLOCK),
            frame(GOAWAY, 0, 0, bytes(8)),
            frame(WINDOW_UPDATE, 0, 1, b"\0\0\0\7"),
            frame(DATA, 0, 1, b"\1\0\0\0\x0ax\x9c\xcb\xc8\4\0\1;\0\xd2"),
        ]
    )
    for _ in range(3000):
        sent, served, messages = bytearray(whole), GrpcConnection(lambda headers: True), 0
        for at in rng.sample(range(len(sent)), rng.randint(1, 3)):
            sent[at : at + rng.randint(0, 1)] = [rng.choice([0, 1, 4, 255, rng.randrange(256)])]
        while sent:
            served.feed(bytes(sent[: (size := rng.randint(1, 60))]))
            del sent[:size]
            while served.next_message() is not None:
                served.reply(b"reply")
                messages += 1
        endings.add((messages, served.ended))
        assert len(served.output) < 2 * len(whole)
    assert endings >= {(0, True), (1, True), (2, False)}


@settings(max_examples=300)
@given(
    st.lists(
        st.builds(
            frame,
            st.integers(0, 10),
            st.sampled_from([0, 1, 4, 5, 8, 12, 32, 44, 255]),
            st.sampled_from([0, 1, 2, 3, 2**32 - 1]),
            st.binary(max_size=12) | st.just(BLOCK),
        ),
        max_size=4,
    )
)
def test_no_frames_make_the_referee_fail(frames):
    served = connection(frame(HEADERS, END_HEADERS, 1, BLOCK), *frames)
    served.next_message()
    served.reply(b"reply")
    served.finish()
    assert written(served, SETTINGS)[0] == (0, b"")
