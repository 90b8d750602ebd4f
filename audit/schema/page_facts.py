"""Everything measured on one page. Held in memory only: it has URLs and names, but no prose."""

from dataclasses import dataclass, field
from datetime import date
from enum import Flag, auto
from typing import Annotated, NamedTuple

from pydantic import Field

from audit.schema.record import Count, CountryCode, Digest, LanguageCode, SchemaType
from audit.schema.site import Canonical, PageKind, PageSummary, Platform

# How many hashes a text's sketch holds.
SKETCH_SIZE = 32

# These facts come from a child process, and are checked against their annotations on arrival.
WebUrl = Annotated[str, Field(pattern=r"^https?://[^/\n]+/[^\n]*$", max_length=2000)]
Name = Annotated[str, Field(max_length=200)]


class Link(NamedTuple):
    """An absolute http(s) address without its fragment. It stands for every anchor to it."""

    url: WebUrl
    # These two hold only if they hold for every such anchor on the page.
    nofollow: bool = False
    vague_text: bool = False
    # What the anchor's text says the target is.
    kind_hint: PageKind | None = None
    in_navigation: bool = False


class Alternate(NamedTuple):
    """An hreflang link."""

    url: WebUrl
    valid_code: bool = True
    is_absolute: bool = True


class Sign(Flag):
    """What a page tells its visitors, in its text or its links."""

    NONE = 0
    PHONE = auto()
    EMAIL = auto()
    CONTACT_FORM = auto()
    # A phone number, an email address or a form's target that came with the template.
    SAMPLE_CONTACT = auto()
    POSTAL_ADDRESS = auto()
    # Too little to pass on, and too much to call the address missing.
    POSSIBLE_ADDRESS = auto()
    # It says which places it serves; it says that it comes to the customer.
    SERVICE_AREA = auto()
    HOME_VISITS = auto()
    HOURS = auto()
    PRICE = auto()
    FIGURES = auto()
    TESTIMONIALS = auto()
    AUTHOR = auto()
    DATE = auto()
    FILLER = auto()
    # A blank left in a legal page.
    UNFILLED = auto()
    PARKED = auto()
    GARBLED = auto()
    CART = auto()
    # A heading or a button that a one-page site has in place of such a page.
    ABOUT_SECTION = auto()
    LEGAL_SECTION = auto()


@dataclass(frozen=True, slots=True)
class MainText:
    """The main text: what is left of a page without its menus, footer and code samples."""

    words: Count = 0
    # Equal on pages whose main text is the same; None when there is next to none.
    digest: Digest | None = None
    # A sample of its phrases' hashes, to estimate how much two pages share.
    sketch: frozenset[int] = frozenset()
    # ISO 639-1, and only when the detector is sure.
    language: LanguageCode | None = None
    has_sentence: bool = False
    longest_paragraph: Count = 0
    # Subheadings, lists and tables.
    dividers: Count = 0
    skipped_heading_levels: Count = 0
    sentences: Count = 0
    long_sentences: Count = 0
    # The share of the running text taken by the most repeated word of the title.
    keyword_percent: Count | None = None
    answered_questions: Count = 0
    outside_links: Count = 0
    # Nearly all of it is marked `data-nosnippet`.
    is_unquotable: bool = False


@dataclass(frozen=True, slots=True)
class MarkupFacts:
    """What the page's structured data says. Each `_gaps` is None if there is no such item."""

    blocks: Count = 0
    # Types that look like a misspelling of a schema.org type.
    misspelt_types: Count = 0
    organisation: bool = False
    # Some site builders call every site a local business, so it must also give a way to find it.
    local_business: bool = False
    breadcrumbs: bool = False
    business_gaps: Count | None = None
    product_gaps: Count | None = None
    article_gaps: Count | None = None
    # The last digits of the business's phone numbers.
    business_phones: frozenset[int] = frozenset()
    same_as: Count = 0
    # The business gives itself a rating or reviews.
    rates_itself: bool = False


@dataclass(slots=True, kw_only=True)
class PageFacts:
    number: Count = 0
    url: WebUrl
    kind: PageKind = PageKind.OTHER
    platform: Platform | None = None
    # Made by a documentation generator, so not a business's shop window.
    is_documentation: bool = False
    own_names: tuple[Name, ...] = field(default=(), repr=False)
    locality: Name | None = field(default=None, repr=False)
    # The region and postcode that go with it: "TX 75460".
    postal_area: Name | None = field(default=None, repr=False)
    # The address of the first map that it embeds or links to.
    map_url: Annotated[str, Field(max_length=1000)] = field(default="", repr=False)
    country: CountryCode | None = None
    # The meta description, of the start page only.
    description: Annotated[str, Field(max_length=1000)] = field(default="", repr=False)
    # The title and the main heading, of the start page only.
    headline: Annotated[str, Field(max_length=1000)] = field(default="", repr=False)
    # The page's own text uses a word of the headline as a place.
    headline_has_own_place: bool = False

    # The response: decompressed bytes, and the time to the first of them.
    size: Count = 0
    seconds: float = 0.0
    compressed: bool = False
    # Too long for us, so these facts are about its beginning.
    is_partial: bool = False

    # Indexing, as Google reads it.
    noindex_tag: bool = False
    noindex_header: bool = False
    # Bing reads these two for Copilot as well.
    noindex_for_bing: bool = False
    noarchive: bool = False
    # The most characters that a snippet may have: 0 for nosnippet, None for no limit.
    snippet_limit: Count | None = None
    canonical: Canonical = Canonical.MISSING
    # None when it is missing or conflicting.
    canonical_url: WebUrl | None = None
    alternates: tuple[Alternate, ...] = ()
    # Where a meta refresh sends the visitor, if that is another address.
    refresh_url: WebUrl | None = None

    links: tuple[Link, ...] = ()
    # Menu entries that lead somewhere only by running a script.
    script_links: Count = 0
    # The place for its menu is empty, and it has no other.
    awaits_menu: bool = False
    stylesheets: tuple[WebUrl, ...] = ()
    scripts: tuple[WebUrl, ...] = ()
    # Those that every browser loads, and videos that play by themselves. Of a `srcset`, a browser
    # picks one that we cannot know.
    image_urls: tuple[WebUrl, ...] = ()

    # Why there may be nothing to read. At most one of the first four holds.
    needs_javascript: bool = False
    # Its text is in <noscript>, which serves crawlers well enough but which we do not judge.
    only_noscript: bool = False
    only_frames: bool = False
    only_images: bool = False
    has_password_form: bool = False
    looks_not_found: bool = False

    title_length: Count = 0
    # Its length with wide (East Asian) characters counted twice, as they fill a result line.
    title_width: Count = 0
    title_hash: int = 0
    placeholder_title: bool = False
    description_length: Count = 0
    description_width: Count = 0
    description_hash: int = 0
    h1_count: Count = 0
    # Each of them belongs to a dialog, such as a cookie notice.
    heading_in_dialog: bool = False
    # Every h1 is empty, or says no more than "Welcome".
    empty_heading: bool = False
    greeting_heading: bool = False
    language: LanguageCode | None = None
    # The "GB" of "en-GB".
    language_region: CountryCode | None = None
    declares_language: bool = False
    # It goes beyond ASCII without saying in which encoding.
    ambiguous_encoding: bool = False
    share_title: bool = False
    share_image: bool = False
    favicon: bool = False

    word_count: Count = 0
    main_text: MainText = MainText()
    signs: Sign = Sign.NONE
    # The last digits of the phone numbers that it shows or links to.
    phones: frozenset[int] = frozenset()
    # Whether its sharing tags and its structured data name the same business, if both name one.
    names_agree: bool | None = None
    published: date | None = None
    # Those that say whether they can be bought.
    offers: Count = 0
    sold_out_offers: Count = 0

    schema_types: tuple[SchemaType, ...] = ()
    invalid_json_ld: Count = 0
    markup: MarkupFacts = MarkupFacts()

    images: Count = 0
    images_without_alt: Count = 0
    # Those without alt, less tracking pixels and images marked as decoration or named otherwise.
    undescribed_images: Count = 0
    unsized_images: Count = 0
    blocking_scripts: Count = 0
    blocking_stylesheets: Count = 0
    mobile_viewport: bool = False
    zoom_blocked: bool = False
    fields: Count = 0
    unlabelled_fields: Count = 0
    insecure_files: tuple[WebUrl, ...] = ()
    insecure_form_urls: tuple[WebUrl, ...] = ()

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.stylesheets, *self.image_urls, *self.scripts)))

    @property
    def indexable(self) -> bool:
        return not (self.noindex_tag or self.noindex_header)

    @property
    def text_digest(self) -> str | None:
        return self.main_text.digest

    def summary(self) -> PageSummary:
        return PageSummary(**{name: getattr(self, name) for name in PageSummary.model_fields})


@dataclass(frozen=True, slots=True)
class Measured:
    """A child process's answer about a page. It holds none if the HTML is too complex."""

    page: PageFacts | None
