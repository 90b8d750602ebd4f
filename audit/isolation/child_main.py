"""The program that a child runs: it answers one request at a time until its pipe closes."""

import gc
import os
import sys
from pkgutil import resolve_name

from audit.isolation.confinement import confine_child, limit_cpu
from audit.isolation.heap import return_free_memory
from audit.isolation.messages import REPLY_HEAD, Request, Status, encoded
from audit.isolation.sandbox import enter_sandbox
from audit.logs import without_messages

# Parsing makes many objects and few cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_LARGE_BYTES = 1_000_000


def main(memory_bytes: int, cpu_seconds: float, needs_sandbox: bool) -> None:
    confine_child(memory_bytes)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    replies = os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not be taken for a reply.
    os.dup2(2, 1)
    while request := Request.read(sys.stdin.buffer):
        limit_cpu(cpu_seconds)
        status, reply = _answer(request)
        # The first task is the warm-up, which holds nothing of a site's.
        if needs_sandbox:
            enter_sandbox()
            needs_sandbox = False
        replies.write(REPLY_HEAD.pack(status, len(reply)) + reply)
        replies.flush()
        was_large = sum(map(len, request.files)) > _LARGE_BYTES
        del request, reply
        if was_large:
            return_free_memory()


def _answer(request: Request) -> tuple[Status, bytes]:
    try:
        function = resolve_name(request.function)
        return Status.DONE, encoded(function(*request.files, **request.arguments))
    except MemoryError:
        return Status.OUT_OF_MEMORY, b""
    except Exception as error:
        return Status.RAISED, without_messages(error).encode(errors="replace")


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3] == "1")
