"""The one table of the providers whose assistants we can ask."""

from dataclasses import dataclass

from audit.datafiles import table
from audit.wording import Wording

# Its key is needed for any assistant: it also moderates, reads, writes and extracts.
OPENAI = "openai"


@dataclass(frozen=True)
class ProviderRow:
    name: str
    # A class in `audit.llm.assistants`.
    adapter: str
    # These three are defaults for the settings.
    base_url: str
    model: str
    requests_per_minute: int
    dollars_per_1000_searches: float
    # The robots.txt token that keeps a site out of its answers.
    crawler: str | None = None
    # The span over which it counts requests.
    burst_seconds: int = 60


PROVIDERS = {key: ProviderRow(**row) for key, row in table("providers").items()}


def provider_name(provider: str, wording: Wording) -> str:
    key = f"report.provider.{provider}.name"
    return wording.plain(key) if wording.has(key) else PROVIDERS[provider].name
