"""What the operating system is asked to enforce on our processes. Only Linux offers all of it."""

import ctypes
import fcntl
import resource
import signal
import sys
import termios
from contextlib import suppress
from pathlib import Path

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE = 1, 4


def hide_from_children() -> None:
    """Close this process's memory, environment and descriptors to its user's other processes."""
    prctl(_PR_SET_DUMPABLE, 0)


def ignore_stop_signals() -> None:
    """A service manager signals every process at once, and the parent needs us to finish."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def confine_child(memory_bytes: int) -> None:
    ignore_stop_signals()
    # Give up the operator's terminal, if there is one, so that nothing can be typed into it.
    with suppress(OSError), Path("/dev/tty").open("rb") as terminal:
        fcntl.ioctl(terminal, termios.TIOCNOTTY)
    # An idle child ends when its pipe closes, but a stuck one would never notice.
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Refused by macOS, and where the operator has already set a lower limit.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    # If the machine runs out of memory, the kernel should end us rather than the service.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def limit_cpu(seconds: float) -> None:
    """From now. SIGPROF has no handler, so it ends the process even inside C code."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def prctl(option: int, first: int, second: int = 0) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0)))
