"""What goes through the pipes between a parent and a child. Nothing is ever pickled."""

import json
import struct
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import date
from enum import Enum, IntEnum, auto
from typing import Any, BinaryIO

# A reply is its status and length, then that many bytes.
REPLY_HEAD = struct.Struct("!BI")


class Status(IntEnum):
    DONE = auto()
    # The bytes are a traceback, without the exception's message.
    RAISED = auto()
    OUT_OF_MEMORY = auto()


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    """A call of `function(*files, **arguments)`, where the function is named "module:name"."""

    function: str
    files: Sequence[bytes]
    arguments: Mapping[str, Any]

    def parts(self) -> list[bytes]:
        """A line of JSON, then the files as they are."""
        head = [self.function, [len(file) for file in self.files], self.arguments]
        return [json.dumps(head).encode() + b"\n", *self.files]

    @classmethod
    def read(cls, pipe: BinaryIO) -> "Request | None":
        """None once the parent has closed the pipe."""
        if not (line := pipe.readline()):
            return None
        function, sizes, arguments = json.loads(line)
        return cls(function, [pipe.read(size) for size in sizes], arguments)


def encoded(result: object) -> bytes:
    """Bytes as they are, and anything else as JSON."""
    if isinstance(result, bytes):
        return result
    text = json.dumps(result, default=_as_json_value, ensure_ascii=False, separators=(",", ":"))
    # A page's JSON-LD can spell half of a surrogate pair, which UTF-8 cannot.
    return text.encode(errors="replace")


def _as_json_value(value: Any) -> object:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return value.model_dump(mode="json")
