"""The base of everything we store, and the only kinds of string that it may hold."""

import hashlib
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from audit.schema.screened import FOR_STORAGE


class Record(BaseModel):
    # Building validators on first use keeps the command line's start short.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def with_values(self, **values: object) -> Self:
        """A copy with these values, which are not validated. Itself if none differs."""
        return self if values.items() <= vars(self).items() else self.model_copy(update=values)

    def stored(self) -> dict[str, Any]:
        """As JSON values for our own database. Never for display: the gate has not run."""
        return self.model_dump(mode="json", context=FOR_STORAGE)


@dataclass(frozen=True)
class Closed:
    """Marks a string as a key of one of our lists.

    Membership is checked where a value is picked, not on loading, so that a report still opens
    after a key has left its list.
    """

    list_name: str


_KEY = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")

CheckId = Annotated[str, _KEY, Closed("checks")]
OutcomeKey = Annotated[str, _KEY, Closed("outcomes")]
NumberName = Annotated[str, _KEY, Closed("placeholders")]
CrawlerToken = Annotated[str, _KEY, Closed("crawlers")]
SchemaType = Annotated[str, _KEY, Closed("schema_types")]
TradeKey = Annotated[str, _KEY, Closed("trades")]
QualityKey = Annotated[str, _KEY, Closed("qualities")]
PatternKey = Annotated[str, _KEY, Closed("questions")]
SourcePlatform = Annotated[str, _KEY, Closed("source_platforms")]
Provider = Annotated[str, _KEY, Closed("providers")]
LanguageCode = Annotated[str, Field(pattern=r"^[a-z]{2}$"), Closed("languages")]
CountryCode = Annotated[str, Field(pattern=r"^[A-Z]{2}$"), Closed("countries")]
RegionKey = Annotated[str, _KEY, Closed("regions")]
TownId = Annotated[int, Field(ge=1, le=99_999_999), Closed("towns")]

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
Count = Annotated[int, Field(ge=0, le=10**10)]
Score = Annotated[int, Field(ge=0, le=100)]
Fraction = Annotated[float, Field(ge=0, le=1)]


def digest(content: str | bytes) -> Digest:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


def stable_hash(text: str) -> int:
    """Unlike `hash`, it is the same in every process."""
    return int(digest(text)[:15], 16)
