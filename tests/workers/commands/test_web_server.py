import socket

from cardpit_workers.commands import web_server


def test_an_answer_never_waits_for_its_headers_to_be_acknowledged():
    with (
        web_server.listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
