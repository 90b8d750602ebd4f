"""How far an audit has got, and what an admin needs to reconstruct it. It holds no site's words."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import Literal

from audit.schema.record import Count, Digest, Provider, Record
from audit.schema.visibility import ProviderError


class Stage(StrEnum):
    WAITING = auto()
    CRAWLING = auto()
    READING = auto()
    WRITING = auto()
    ASKING = auto()
    COMPARING = auto()


_SPANS = {
    Stage.WAITING: (0, 0),
    Stage.CRAWLING: (2, 40),
    Stage.READING: (40, 45),
    Stage.WRITING: (45, 50),
    Stage.ASKING: (50, 96),
    Stage.COMPARING: (96, 99),
}


def percent_done(stage: Stage, done: int, total: int) -> int:
    start, end = _SPANS[stage]
    return start + (end - start) * min(done, total) // max(total, 1)


class Role(StrEnum):
    READER = auto()
    WRITER = auto()
    ASSISTANT = auto()
    EXTRACTOR = auto()
    MODERATION = auto()


class TextField(StrEnum):
    QUESTION = auto()
    NAME = auto()


class Call(Record):
    kind: Literal["call"] = "call"
    role: Role
    provider: Provider
    # From the settings or the provider's envelope, never from a model's output.
    model: str
    input_tokens: Count = 0
    output_tokens: Count = 0
    searches: Count = 0
    micro_dollars: Count = 0
    milliseconds: Count = 0
    trouble: ProviderError | None = None


class GateDecision(Record):
    kind: Literal["gate"] = "gate"
    field: TextField
    text: Digest
    # The name of the rule that dropped the text; None if it passed.
    rule: str | None


class Cleaning(Record):
    """What was removed from one page before the reader saw it."""

    kind: Literal["cleaning"] = "cleaning"
    page: Count
    hidden_characters: Count = 0
    invisible_controls: Count = 0
    tag_characters: Count = 0
    hidden_instructions: Count = 0
    # Those of them that plainly try to steer an answer. Only these count against the owner.
    hidden_orders: Count = 0


class Versions(Record):
    kind: Literal["versions"] = "versions"
    siteaudit: str
    catalog: Digest
    policy: Count


Event = Call | GateDecision | Cleaning | Versions
Note = Callable[[Event], None]
