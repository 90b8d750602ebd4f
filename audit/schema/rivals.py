"""How rivals' sites fare on our checks: numbers and closed keys, and nothing that they wrote."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from audit.schema.record import CheckId, Count, Digest, Record, Score
from audit.schema.visibility import ServiceKey

MOST_RIVALS = 3
# The start page and its key pages.
RIVAL_PAGES = 5


class Rival(Record):
    # Its site's `owner_key`, which an answer's mention of it has as `site`.
    key: Digest
    checked_at: datetime
    score: Score
    passes: tuple[CheckId, ...]
    faults: tuple[CheckId, ...]
    # Those of the trade's that its key pages name most.
    services: tuple[ServiceKey, ...] = ()


class Rivals(Record):
    sites: Annotated[tuple[Rival, ...], Field(max_length=MOST_RIVALS)] = ()
    # How many more were chosen and could not be read.
    unread: Count = 0
    # Checks that most of them pass and the audited site does not, and the reverse.
    gaps: tuple[CheckId, ...] = ()
    leads: tuple[CheckId, ...] = ()
