"""Runs inside a new network namespace: hands the test a listening socket, then becomes the client.

Usage: isolate.py CHANNEL_FD PORT PROGRAM [ARG...]
"""

import fcntl
import os
import socket
import struct
import sys

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def main(channel_fd, port, *argv):
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        sys.exit(f"the client was not started: this namespace has {interfaces}, not loopback alone")
    with socket.socket() as probe:
        fcntl.ioctl(probe, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    server = socket.create_server(("127.0.0.1", int(port)))
    with server, socket.socket(fileno=int(channel_fd)) as channel:
        socket.send_fds(channel, [b"+"], [server.fileno()])
    os.execv(argv[0], argv)


if __name__ == "__main__":
    main(*sys.argv[1:])
