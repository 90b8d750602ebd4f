"""What calls cost, in micro-dollars."""

import math
from dataclasses import dataclass

from audit.datafiles import table
from audit.providers import PROVIDERS
from audit.schema.record import Provider


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    # The provider's own figure, where it gives one.
    micro_dollars: int | None = None


def micro_dollars(provider: Provider, model: str, usage: Usage) -> int:
    if usage.micro_dollars is not None:
        return usage.micro_dollars
    prices = table("prices")
    per_token = prices["tokens"].get(model, prices["unlisted"])
    cost: float = (
        usage.input_tokens * per_token["input"]
        + usage.output_tokens * per_token["output"]
        + usage.searches * PROVIDERS[provider].dollars_per_1000_searches * 1000
    )
    return math.ceil(round(cost, 3))
