"""Reads the files under data/."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import rtoml


def data_file(name: str) -> Traversable:
    return files("audit.data") / name


@cache
def table(name: str) -> dict[str, Any]:
    return rtoml.loads(data_file(f"{name}.toml").read_text(encoding="utf-8"))


def rows(name: str) -> list[list[str]]:
    """The words of each line that is not a comment."""
    lines = data_file(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]
