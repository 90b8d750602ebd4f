"""All that we measured about a site. Held in memory for the checks, and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum, auto

from audit.schema.page_facts import PageFacts
from audit.schema.site import (
    Access,
    Failure,
    LlmsTxt,
    PageKind,
    Permission,
    RobotsTxt,
    SiteSummary,
)
from audit.schema.trail import Cleaning
from audit.schema.urls import NumberedUrl

# The pages that customers look for, most telling first.
KEY_KINDS = (PageKind.SERVICES, PageKind.ABOUT, PageKind.CONTACT, PageKind.PRICES)

_ACCESS = {
    None: Access.OK,
    Failure.CHALLENGE: Access.CHALLENGE,
    Failure.FORBIDDEN: Access.DENIED,
    Failure.LOGIN: Access.DENIED,
    Failure.COOKIE_WALL: Access.DENIED,
    Failure.RATE_LIMITED: Access.DENIED,
    Failure.NOT_HTML: Access.NOT_HTML,
}


@dataclass(frozen=True, slots=True)
class Visit:
    """What an address answered, once its redirects were followed."""

    url: str
    final_url: str
    # In the fix list.
    number: int = 0
    status: int | None = 200
    failure: Failure | None = None
    redirects: int = 0
    # The audited page that it shows, if any.
    page: int | None = None
    # It answers 200 with the very page that the site shows for a made-up address.
    soft_404: bool = False

    @property
    def is_missing(self) -> bool:
        return self.status in (404, 410)


@dataclass(frozen=True, slots=True)
class RobotsFacts:
    state: RobotsTxt = RobotsTxt.MISSING
    failure: Failure | None = None
    number: int = 0
    is_html: bool = False
    too_large: bool = False
    # The numbers of the lines that crawlers cannot make sense of.
    bad_lines: tuple[int, ...] = ()
    names_sitemap: bool = False
    # The answer was aimed at us, so what crawlers are told is unknown and `crawlers` is empty.
    is_unseen: bool = False
    # These two are for the start page.
    admits_us: bool = True
    crawlers: Mapping[str, Permission] = field(default_factory=dict)
    # Key pages closed to a main search crawler that may read the start page, by fix-list number.
    blocked_key_pages: tuple[int, ...] = ()
    # The stylesheets and scripts closed to Googlebot, by the page that needs them.
    blocked_resources: Mapping[int, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class FileFacts:
    """An image, a stylesheet or a script."""

    number: int
    # As sent, in bytes. None if the server does not say.
    size: int | None = None
    is_broken: bool = False


class SitemapState(StrEnum):
    FOUND = auto()
    MISSING = auto()
    # A file that robots.txt or an index names is absent.
    BROKEN = auto()
    INVALID = auto()
    # We were not let in, which says nothing of search engines.
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class SitemapFacts:
    state: SitemapState = SitemapState.MISSING
    # Each address, with the day it last changed if the sitemap says.
    urls: Mapping[str, date | None] = field(default_factory=dict, repr=False)
    bad_dates: int = 0
    # Addresses that belong to another site.
    foreign: int = 0
    # Every file was read to its end.
    whole: bool = True
    faulty_files: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Certificate:
    issued: datetime
    expires: datetime


@dataclass(frozen=True, slots=True)
class Probes:
    """Requests made to see how the server behaves. None where one was not made."""

    # The start page over HTTP if it was read over HTTPS, and the reverse.
    other_scheme: Visit | None = None
    # The start page with "www." added or removed.
    other_host: Visit | None = None
    made_up_address: Visit | None = None
    # The start page, asked for in the name of a search crawler.
    as_crawler: Visit | None = None
    words_for_crawler: int | None = None


@dataclass(frozen=True)
class SiteFacts:
    now: datetime
    start: Visit
    # Numbered from 1, the start page first. Empty if the site could not be read.
    pages: tuple[PageFacts, ...] = ()
    urls: tuple[NumberedUrl, ...] = field(default=(), repr=False)
    # Every address of the site that we asked for as a page or a link's target.
    visits: Mapping[str, Visit] = field(default_factory=dict, repr=False)
    # The addresses of the site that each page links to, spelt as in `visits`.
    links: Mapping[int, tuple[str, ...]] = field(default_factory=dict, repr=False)
    # The key pages' own files, spelt as in `PageFacts.files`.
    files: Mapping[str, FileFacts] = field(default_factory=dict, repr=False)
    # The fix-list numbers of the files and forms that pages ask for without HTTPS.
    insecure_urls: Mapping[str, int] = field(default_factory=dict, repr=False)
    robots: RobotsFacts = RobotsFacts()
    sitemap: SitemapFacts = SitemapFacts()
    llms_txt: LlmsTxt = LlmsTxt.MISSING
    probes: Probes = Probes()
    certificate: Certificate | None = None
    cleaning: tuple[Cleaning, ...] = ()
    complete: bool = False
    cut_short: Failure | None = None
    moved: bool = False
    # The start page was reached through a refresh tag.
    refreshed: bool = False
    # Every URL that the start page's redirects and refresh tags led through.
    via: tuple[str, ...] = field(default=(), repr=False)

    def page(self, number: int) -> PageFacts:
        return self.pages[number - 1]

    def numbers_of(self, *urls: str) -> list[int]:
        """The fix-list numbers of these addresses."""
        return [address.number for address in self.urls if address.url in urls]

    def summary(self) -> SiteSummary:
        linked = set().union(*self.links.values())
        return SiteSummary(
            access=_ACCESS.get(self.start.failure, Access.UNREACHABLE),
            failure=self.start.failure,
            robots_txt=self.robots.state,
            crawlers=dict(self.robots.crawlers),
            llms_txt=self.llms_txt,
            platform=next((page.platform for page in self.pages if page.platform), None),
            pages_audited=len(self.pages),
            sitemap_urls=len(self.sitemap.urls) + self.sitemap.foreign,
            broken_links=sum(
                visit.is_missing or visit.failure is Failure.SERVER_ERROR
                for url, visit in self.visits.items()
                if url in linked
            ),
            complete=self.complete,
            cut_short=self.cut_short,
            moved=self.moved,
        )
