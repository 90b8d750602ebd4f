"""Tasks that behave badly in a child process."""

import os
import signal
import socket
import time
from pathlib import Path


def pid():
    return os.getpid()


def length(file):
    return len(file)


def crash():
    os.kill(os.getpid(), signal.SIGSEGV)


def spin():
    # One call into C, which no Python signal handler could interrupt.
    return sum(range(10**15))


def sleep(seconds=600):
    time.sleep(seconds)


def announce_and_wait(folder, name):
    """Makes a file with its pid, then waits until the test makes one called "go"."""
    Path(folder, f"{name}.part").write_text(str(os.getpid()))
    Path(folder, f"{name}.part").rename(Path(folder, name))
    while not Path(folder, "go").exists():
        time.sleep(0.01)
    return os.getpid()


def allocate():
    return len(bytes(2**32))


_hoard = []


def hoard():
    _hoard.append(b"x" * 150_000_000)
    return os.getpid()


def fail():
    raise KeyError("".join(reversed("xevroZ")))


def claim_a_huge_reply():
    os.write(3, b"\x01\xff\xff\xff\xff")
    sleep()


def environment():
    return dict(os.environ)


def is_open(descriptor):
    return _succeeds(os.fstat, descriptor)


def reach(file, port):
    """What somebody who had taken over the child could do."""
    attempts = {
        "read": lambda: Path(file).read_bytes(),
        "write": lambda: Path(file).write_bytes(b""),
        "environment": lambda: Path(f"/proc/{os.getppid()}/environ").read_bytes(),
        "connect": lambda: socket.create_connection(("127.0.0.1", port)).close(),
        "fork": lambda: os.fork() or os._exit(0),
    }
    return [name for name, attempt in attempts.items() if _succeeds(attempt)]


def _succeeds(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return False
    return True
