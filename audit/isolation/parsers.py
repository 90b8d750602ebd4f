"""The children that parse what sites serve. All audits of a process share them."""

import os

from audit.isolation.child import MEBIBYTE, ChildLimits
from audit.isolation.pool import Pool

# The parent cannot feed more than this, and each takes memory.
_MOST_CHILDREN = 4
_LIMITS = ChildLimits(
    cpu_seconds=10,
    wall_seconds=60,
    memory_bytes=512 * MEBIBYTE,
    kept_bytes=80 * MEBIBYTE,
    idle_seconds=600,
    is_sandboxed=True,
)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


PARSERS = Pool(min(_cores(), _MOST_CHILDREN), _LIMITS, "audit.measure.tasks:warm_up", spare=True)
