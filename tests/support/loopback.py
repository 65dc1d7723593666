"""Run a command where only loopback is reachable: `python loopback.py CHANNEL COMMAND...`.

The model's listening socket is opened in the new network namespace and handed out over CHANNEL, a Unix socket's
descriptor, so that the test can answer on it from outside.
"""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

MODEL_PORT = 8123  # Nothing else listens in a fresh namespace.
CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1


def leave_the_network():
    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET | (CLONE_NEWUSER if user else 0)):
        sys.exit(f"These tests need Linux namespaces: {os.strerror(ctypes.get_errno())}")
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


if __name__ == "__main__":
    leave_the_network()
    with socket.socket(fileno=int(sys.argv[1])) as channel, socket.create_server(("127.0.0.1", MODEL_PORT)) as listener:
        socket.send_fds(channel, [b"."], [listener.fileno()])
    os.execvp(sys.argv[2], sys.argv[2:])
