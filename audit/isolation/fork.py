"""A second process for trusted work. Unlike a child, it shares our secrets and our memory."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from audit.isolation.confinement import hide_from_children, ignore_stop_signals


@contextmanager
def forked(work: Callable[[], object], *, on_end: Callable[[], object]) -> Iterator[None]:
    """Runs `work` until the block is left or this process dies. Call it before any thread starts.

    `on_end` is called, from another thread, if the second process ends sooner.
    """
    is_over = threading.Event()

    def work_while_the_parent_lives() -> None:
        ignore_stop_signals()
        _after(multiprocessing.parent_process(), lambda: os._exit(0))
        work()

    hide_from_children()
    # A collection writes to every object, and so would copy the memory that the two share.
    gc.freeze()
    process = multiprocessing.get_context("fork").Process(target=work_while_the_parent_lives)
    process.start()
    _after(process, lambda: is_over.is_set() or on_end())
    try:
        yield
    finally:
        is_over.set()
        process.kill()
        process.join()


def _after(process: BaseProcess | None, action: Callable[[], object]) -> None:
    def wait_and_act() -> None:
        assert process
        wait([process.sentinel])
        action()

    threading.Thread(target=wait_and_act, daemon=True).start()
