"""Has glibc give freed memory back to the system, where it would keep it for later."""

import ctypes

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_LARGE_BLOCK_BYTES = 512 * 1024
_HEAPS = 2

_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")


def keep_heaps_small() -> None:
    """To be called before any thread starts. A large block then goes back as soon as it is free."""
    if _IS_GLIBC:
        _LIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK_BYTES)
        _LIBC.mallopt(_M_ARENA_MAX, _HEAPS)


def return_free_memory() -> None:
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
