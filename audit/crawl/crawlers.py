"""The crawlers that we report on."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

from audit.datafiles import table


class Purpose(StrEnum):
    SEARCH = auto()
    USER = auto()
    TRAINING = auto()


@dataclass(frozen=True, slots=True)
class Crawler:
    token: str
    vendor: str
    purpose: Purpose
    # Blocking it caps the score.
    essential: bool = False
    # Its vendor says that it always obeys robots.txt.
    obeys: bool = True
    # The crawler whose rules it takes when it has none of its own.
    follows: str | None = None


@cache
def crawlers() -> Mapping[str, Crawler]:
    return {
        token: Crawler(token, **row | {"purpose": Purpose(row["purpose"])})
        for token, row in table("crawlers").items()
    }
