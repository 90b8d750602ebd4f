"""A child may have been taken over, so its replies are checked like any other outside input."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


def json_as(shape: type[T]) -> Callable[[bytes], T]:
    """A decoder that raises `ValueError` unless the reply is JSON of that shape."""

    def decode(reply: bytes) -> T:
        valid: T = _adapter(shape).validate_json(reply)  # type: ignore[arg-type]
        return valid

    return decode


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
