"""URLs. A site controls them, so they stay out of reports and feed only the private fix list."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class NumberedUrl:
    """A page or other file of the site, under the number that findings call it by."""

    number: int
    url: str
    fetched_at: datetime | None = None
    status: int | None = None
    content_digest: str | None = None


@dataclass(frozen=True, slots=True)
class CitedLink:
    """A source that an answer cited. Questions and their answers are counted from 0."""

    question: int
    answer: int
    url: str
