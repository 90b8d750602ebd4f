"""URLs and names that a site may have chosen. They stay out of reports, for the private details."""

from dataclasses import dataclass
from datetime import datetime

from audit.schema.record import Count, Record
from audit.schema.screened import Screened

# In place of a question's number, for a rival's site. It is then kept and erased like a source.
COMPARED_RIVAL, NAMED_RIVAL = -1, -2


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


class PrivateName(Record):
    """A name from an answer that read the audited site. `position` is among its mentions."""

    question: Count
    answer: Count
    position: Count
    name: Screened
