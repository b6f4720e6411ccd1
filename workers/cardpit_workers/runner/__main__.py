"""Starts the runners' parent. Its input is a socket, on which the worker asks for runners."""

import socket

from cardpit_workers.runner import parent

if __name__ == "__main__":
    parent.main(socket.socket(fileno=0))
