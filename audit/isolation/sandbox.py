"""Takes files (with Landlock), sockets and new processes (with seccomp) away from a child."""

import ctypes
import errno
import os
import platform
import struct
import sys
from importlib import import_module
from pathlib import Path

from audit.isolation.confinement import prctl

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_FILTER = 22, 38, 2

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILES_AND_FOLDERS = 0b1100
# How many rights over files each version of Landlock knows. Later ones know at least 16.
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_SIGNAL_SCOPE, _FIRST_VERSION_WITH_SCOPES = 0b10, 6

# For each machine, its audit number and its numbers for socket, socketpair, clone, fork and vfork.
_REFUSED_CALLS = {
    "x86_64": (0xC000003E, (41, 53, 56, 57, 58)),
    "aarch64": (0xC00000B7, (198, 199, 220)),
}
_IO_URING_SETUP, _CLONE3, _FIRST_X32_CALL = 425, 435, 0x40000000
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM


def enter_sandbox() -> None:
    if _is_supported():
        prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _allow_only_reading(_code_folders())
        _refuse_sockets_and_processes()


def landlock_version() -> int:
    """0 if the kernel or the container has no Landlock."""
    return max(0, _syscall(_CREATE_RULESET, None, 0, 1)) if _is_supported() else 0


def _is_supported() -> bool:
    return sys.platform == "linux" and platform.machine() in _REFUSED_CALLS and sys.maxsize > 2**32


def _code_folders() -> set[Path]:
    """Not all of `sys.path`, which may hold the folder with the settings and the database."""
    libraries = ("site-packages", "dist-packages", "lib-dynload")
    packages = map(import_module, ("audit", "audit.data"))
    return {
        *(Path(entry) for entry in sys.path if entry.endswith(libraries)),
        *(Path(folder) for package in packages for folder in package.__path__),
        # Wherever our dependencies were installed.
        Path(import_module("pydantic").__path__[0]).parent,
        Path(os.__file__).parent,
        *map(Path, (f"{sys.base_prefix}/lib", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib")),
    }


def _allow_only_reading(folders: set[Path]) -> None:
    if not (version := landlock_version()):
        return
    rights = 2 ** _RIGHTS_BY_VERSION.get(version, 16) - 1
    scopes = _SIGNAL_SCOPE if version >= _FIRST_VERSION_WITH_SCOPES else 0
    handled = struct.pack("=QQQ", rights, 0, scopes)
    ruleset = _syscall(_CREATE_RULESET, handled, len(handled), 0)
    for folder in filter(Path.is_dir, folders):
        opened = os.open(folder, os.O_PATH)
        _syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", _READ_FILES_AND_FOLDERS, opened), 0)
        os.close(opened)
    _syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _refuse_sockets_and_processes() -> None:
    architecture, calls = _REFUSED_CALLS[platform.machine()]
    tests = [(_JUMP_IF_EQUAL, call) for call in (*calls, _IO_URING_SETUP, _CLONE3)]
    # Each step is an operation, how many steps to skip if true and if false, and a value.
    refuse = (_RETURN, 0, 0, _REFUSE)
    steps = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, architecture), refuse, (_LOAD, 0, 0, 0)]
    for jump, call in (*tests, (_JUMP_IF_AT_LEAST, _FIRST_X32_CALL)):
        steps += [(jump, 0, 1, call), refuse]
    steps.append((_RETURN, 0, 0, _ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    prctl(_PR_SET_SECCOMP, _SECCOMP_FILTER, ctypes.addressof(program))


def _syscall(*arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    return int(ctypes.CDLL(None).syscall(*words))
