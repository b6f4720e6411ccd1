"""Frames that HTTP/2 allows and few clients send, and frames that it does not allow."""

import hpack
from hypothesis import given, settings
from hypothesis import strategies as st

from cardpit.protocol.http2 import (
    DATA,
    END_HEADERS,
    FRAME_HEAD,
    HEADERS,
    PREFACE,
    RST_STREAM,
    SETTINGS,
    WINDOW_UPDATE,
)
from cardpit.referee.grpc_connection import CONTINUATION, HAS_PRIORITY, PADDED, GrpcConnection

BLOCK = hpack.Encoder().encode({":method": "POST", ":path": "/play"})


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
