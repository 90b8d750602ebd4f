"""What assistants answered, reduced to counts, hashes and gated names."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from audit.schema.record import (
    CheckId,
    Closed,
    Count,
    Digest,
    Fraction,
    LanguageCode,
    PatternKey,
    Provider,
    Record,
    SourcePlatform,
)
from audit.schema.screened import Screened

MOST_NAMES = 15
Rank = Annotated[int, Field(ge=1, le=MOST_NAMES)]
ServiceKey = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$"), Closed("services")]


class ProviderError(StrEnum):
    """Why a call to a model gave nothing that we can count."""

    NO_SEARCH = auto()
    REFUSED = auto()
    CUT_SHORT = auto()
    BAD_REPLY = auto()
    PROVIDER_ERROR = auto()
    RATE_LIMITED = auto()
    TIMED_OUT = auto()
    NO_QUOTA = auto()
    BAD_KEY = auto()
    MODEL_RETIRED = auto()
    BAD_REQUEST = auto()

    @property
    def needs_operator(self) -> bool:
        return self in (self.NO_QUOTA, self.BAD_KEY, self.MODEL_RETIRED, self.BAD_REQUEST)


class NotMeasured(StrEnum):
    """Why there is no visibility figure."""

    TURNED_OFF = auto()
    NO_KEY = auto()
    OVER_BUDGET = auto()
    UNREADABLE = auto()
    UNKNOWN_TRADE = auto()
    UNKNOWN_PLACE = auto()
    NO_ANSWER = auto()


class Intent(StrEnum):
    BEST = auto()
    URGENT = auto()
    PRICE = auto()
    COMPARISON = auto()


class Origin(StrEnum):
    CATALOG = auto()
    WRITER = auto()
    OPERATOR = auto()


class SourceKind(StrEnum):
    OWN_SITE = auto()
    DIRECTORY = auto()
    REVIEWS = auto()
    MAPS = auto()
    SOCIAL = auto()
    FORUM = auto()
    MARKETPLACE = auto()
    ENCYCLOPEDIA = auto()
    PRESS = auto()
    OFFICIAL = auto()
    OTHER = auto()


class Stance(StrEnum):
    """What an answer says of a business, from best to worst."""

    RECOMMENDED = auto()
    MENTIONED = auto()
    ADVISED_AGAINST = auto()
    CLOSED = auto()
    NOT_FOUND = auto()

    @property
    def is_warning(self) -> bool:
        return self in (self.ADVISED_AGAINST, self.CLOSED)


class Mention(Record):
    """A business in an answer. With no name it reads "your business" or "another business"."""

    key: Digest
    own: bool = False
    name: Screened | None = None
    stance: Stance = Stance.RECOMMENDED
    # Its name is only in the private details.
    held_back: bool = False
    # The `owner_key` of a rival's own site, if the answer cites it.
    site: Digest | None = None
    # Hashes of its shorter forms, kept only until the tally has merged spelling variants.
    aliases: tuple[Digest, ...] = ()


class Citation(Record):
    kind: SourceKind
    platform: SourcePlatform | None = None


class Answer(Record):
    """One reply to one question. With `trouble`, it is left out of every count."""

    provider: Provider
    asked_at: datetime
    reused: bool = False
    trouble: ProviderError | None = None
    # Whether it may have read the audited site. None in reports from before this was recorded.
    read_site: bool | None = None
    named: bool = False
    # Towards the audited business, when it is named.
    stance: Stance | None = None
    # None when the assistant did not say what it cited.
    cited: bool | None = None
    rank: Rank | None = None
    mentions: Annotated[tuple[Mention, ...], Field(max_length=MOST_NAMES)] = ()
    citations: tuple[Citation, ...] = ()

    @property
    def warns(self) -> bool:
        return self.stance is not None and self.stance.is_warning


class Question(Record):
    """A catalog question is its pattern, worded from the profile. Any other is screened text."""

    origin: Origin
    language: LanguageCode
    intent: Intent | None = None
    pattern: PatternKey | None = None
    # Which of the profile's services it is about.
    service: ServiceKey | None = None
    text: Screened | None = None
    answers: tuple[Answer, ...] = ()


class Share(Record):
    """k of n answers, with its 95% Wilson interval."""

    k: Count
    n: Count
    low: Fraction
    high: Fraction


class Tally(Record):
    named: Share
    cited: Share
    left_out: Count = 0
    best_rank: Rank | None = None
    worst_rank: Rank | None = None
    # The answers that name the site, by their stance.
    stances: dict[Stance, Count] = Field(default_factory=dict)


class Competitor(Record):
    key: Digest
    name: Screened | None = None
    answers: Count
    share_of_voice: Fraction


class SourceCount(Record):
    kind: SourceKind
    answers: Count
    platforms: tuple[SourcePlatform, ...] = ()


class Explanation(Record):
    """The site is absent from this assistant's answers, and this failed check may be why."""

    provider: Provider
    check: CheckId


class Visibility(Record):
    not_measured: NotMeasured | None = None
    questions: tuple[Question, ...] = ()
    overall: Tally | None = None
    assistants: dict[Provider, Tally] = Field(default_factory=dict)
    share_of_voice: Fraction | None = None
    competitors: tuple[Competitor, ...] = ()
    sources: tuple[SourceCount, ...] = ()
    explanations: tuple[Explanation, ...] = ()


class ObservedName(Record):
    key: Digest
    stance: Stance = Stance.RECOMMENDED
    # Hashes of the name and its shorter forms.
    aliases: tuple[Digest, ...] = ()
    # Hashes of its first two words, its first three and so on: a branch opens with its firm's name.
    openings: tuple[Digest, ...] = ()
    # The `scope_keys` of where the name links to.
    link: tuple[Digest, ...] = ()
    link_bears_name: bool = False
    # Which of the cited sources is its own site.
    source: Count | None = None
    name: Screened | None = None


class Observation(Record):
    """What an answer said. The URLs of its sources are kept apart, the cited ones first."""

    asked_at: datetime
    names: Annotated[tuple[ObservedName, ...], Field(max_length=MOST_NAMES)] = ()
    sources: Count = 0
    # None when the assistant did not say what it cited.
    cited: Count | None = None
    # False when it may have read more than these sources.
    all_sources_known: bool = False
