"""The facts about a site and its pages that a report keeps."""

from enum import StrEnum, auto

from pydantic import Field

from audit.schema.record import Count, CrawlerToken, LanguageCode, Record, SchemaType


class Access(StrEnum):
    OK = auto()
    CHALLENGE = auto()
    DENIED = auto()
    UNREACHABLE = auto()
    NOT_HTML = auto()


class Failure(StrEnum):
    """Why an address could not be read."""

    NOT_PUBLIC = auto()
    NO_SUCH_HOST = auto()
    NO_CONNECTION = auto()
    # Expired, self-signed or for another name.
    BAD_CERTIFICATE = auto()
    # Nothing that the server sent links its certificate to an authority that we trust.
    INCOMPLETE_CHAIN = auto()
    # Only old protocol versions or ciphers.
    OUTDATED_TLS = auto()
    TOO_SLOW = auto()
    TOO_LARGE = auto()
    TOO_COMPLEX = auto()
    BAD_REDIRECT = auto()
    BAD_RESPONSE = auto()
    NOT_FOUND = auto()
    SERVER_ERROR = auto()
    RATE_LIMITED = auto()
    FORBIDDEN = auto()
    LOGIN = auto()
    COOKIE_WALL = auto()
    CHALLENGE = auto()
    NOT_HTML = auto()
    # A holding page, or an offer to sell the domain.
    PARKED = auto()


class RobotsTxt(StrEnum):
    FOUND = auto()
    MISSING = auto()
    UNREACHABLE = auto()


class LlmsTxt(StrEnum):
    FOUND = auto()
    MISSING = auto()
    INVALID = auto()


class Permission(StrEnum):
    ALLOWED = auto()
    BLOCKED = auto()


class Canonical(StrEnum):
    MISSING = auto()
    SELF = auto()
    OTHER = auto()
    CONFLICTING = auto()


class PageKind(StrEnum):
    HOME = auto()
    SERVICES = auto()
    PRICES = auto()
    ABOUT = auto()
    CONTACT = auto()
    FAQ = auto()
    PRODUCT = auto()
    ARTICLE = auto()
    LISTING = auto()
    LEGAL = auto()
    ACCOUNT = auto()
    OTHER = auto()


class Platform(StrEnum):
    WORDPRESS = auto()
    WIX = auto()
    SHOPIFY = auto()
    SQUARESPACE = auto()
    WEBFLOW = auto()


class PageSummary(Record):
    number: Count
    kind: PageKind
    title_length: Count
    description_length: Count
    h1_count: Count
    images_without_alt: Count
    indexable: bool
    canonical: Canonical
    language: LanguageCode | None
    schema_types: tuple[SchemaType, ...]
    invalid_json_ld: Count
    word_count: Count
    needs_javascript: bool


class SiteSummary(Record):
    access: Access
    failure: Failure | None = None
    robots_txt: RobotsTxt
    crawlers: dict[CrawlerToken, Permission] = Field(default_factory=dict)
    llms_txt: LlmsTxt = LlmsTxt.MISSING
    platform: Platform | None = None
    pages_audited: Count = 0
    sitemap_urls: Count = 0
    broken_links: Count = 0
    # Every page that we found was read.
    complete: bool = False
    # Why the crawl stopped before its page budget was spent, if it did.
    cut_short: Failure | None = None
    # The start page sent us to another domain, which we audited instead.
    moved: bool = False
