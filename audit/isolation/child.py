"""One child process as its parent sees it, and the ways in which a task can fail there."""

import fcntl
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from audit.isolation.confinement import hide_from_children
from audit.isolation.messages import REPLY_HEAD, Request, Status

MEBIBYTE = 1024 * 1024

# All that a child gets of our environment: how to run Python, and where libraries and fonts are.
_INHERITED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"),
    *("FONTCONFIG_FILE", "FONTCONFIG_PATH", "XDG_CACHE_HOME", "XDG_DATA_DIRS"),
    *("PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX", "PYTHONMALLOC"),
    "PYDANTIC_DISABLE_PLUGINS",
)
_LONGEST_REPLY = 32 * MEBIBYTE
_LONGEST_TRACEBACK = 4000
_READ_BYTES = 128 * 1024


@dataclass(frozen=True)
class ChildLimits:
    # For each task.
    cpu_seconds: float
    wall_seconds: float
    # Address space, which is somewhat more than the memory in use.
    memory_bytes: int
    # A child that holds more than this after a task is replaced, which gives the memory back.
    kept_bytes: int
    idle_seconds: float
    # From its second task on, the child has no sockets and no files but Python's and our code.
    is_sandboxed: bool = False


class Fault(StrEnum):
    CRASHED = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    RAISED = auto()
    BAD_REPLY = auto()


class TaskError(Exception):
    """A task gave no result, for which its input is to blame."""

    def __init__(self, fault: Fault, traceback: str = "") -> None:
        super().__init__(fault)
        self.fault = fault
        self.traceback = traceback


class Child:
    """Linux ends it with the thread that made it, so that thread must outlast its use."""

    def __init__(self, limits: ChildLimits) -> None:
        hide_from_children()
        self._limits = limits
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment["PYTHONPATH"] = os.pathsep.join(filter(os.path.isabs, sys.path))
        arguments = map(str, (limits.memory_bytes, limits.cpu_seconds, int(limits.is_sandboxed)))
        # A new program, since a fork would hold a copy of our secrets.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "audit.isolation.child_main", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd="/",
            env=environment,
            # Out of reach of the terminal's Ctrl-C. A new session could escape our niceness.
            process_group=0,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._requests, False)
        # Most pages then go in one write.
        with suppress(AttributeError, OSError):
            fcntl.fcntl(self._requests, fcntl.F_SETPIPE_SZ, MEBIBYTE)

    def call(self, request: Request) -> bytes:
        """After a `TaskError` the child is in an unknown state, and must be closed."""
        deadline = time.monotonic() + self._limits.wall_seconds
        try:
            self._send(request, deadline)
            status, reply = self._receive(deadline)
        except (BrokenPipeError, EOFError):
            self.kill()
            is_spent = self._process.wait() == -signal.SIGPROF
            raise TaskError(Fault.OUT_OF_TIME if is_spent else Fault.CRASHED) from None
        if status == Status.DONE:
            return reply
        if status == Status.RAISED:
            raise TaskError(Fault.RAISED, reply[-_LONGEST_TRACEBACK:].decode(errors="replace"))
        raise TaskError(Fault.OUT_OF_MEMORY if status == Status.OUT_OF_MEMORY else Fault.BAD_REPLY)

    def is_bloated(self) -> bool:
        try:
            resident_pages = int(Path(f"/proc/{self._process.pid}/statm").read_bytes().split()[1])
        except OSError:
            return False
        return resident_pages * os.sysconf("SC_PAGE_SIZE") > self._limits.kept_bytes

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        # Leaving the block closes the pipes and collects the exit status.
        with self._process:
            self.kill()

    def _send(self, request: Request, deadline: float) -> None:
        for whole in request.parts():
            part = memoryview(whole)
            while part:
                try:
                    part = part[os.write(self._requests, part) :]
                except BlockingIOError:
                    _wait_for(self._requests, select.POLLOUT, deadline)

    def _receive(self, deadline: float) -> tuple[int, bytes]:
        received = bytearray()

        def read_up_to(size: int) -> None:
            while len(received) < size:
                _wait_for(self._replies, select.POLLIN, deadline)
                if not (chunk := os.read(self._replies, _READ_BYTES)):
                    raise EOFError
                received.extend(chunk)

        read_up_to(REPLY_HEAD.size)
        status, length = REPLY_HEAD.unpack_from(received)
        if length > _LONGEST_REPLY:
            raise TaskError(Fault.BAD_REPLY)
        read_up_to(REPLY_HEAD.size + length)
        del received[: REPLY_HEAD.size]
        return status, bytes(received)


def _wait_for(pipe: int, event: int, deadline: float) -> None:
    poller = select.poll()
    poller.register(pipe, event)
    if not poller.poll(1000 * max(0, deadline - time.monotonic())):
        raise TaskError(Fault.OUT_OF_TIME)


class ChildStartError(Exception):
    """No child could be started. That is our own failure, and no page is blamed for it."""
