"""From one page's HTML to its facts."""

from collections.abc import Mapping

from audit.measure.bylines import record_byline
from audit.measure.directives import record_directives
from audit.measure.emptiness import looks_not_found, record_emptiness, surroundings_of
from audit.measure.head import (
    declares_encoding,
    record_head,
    record_heading,
    record_title,
    title_of,
)
from audit.measure.html import Document, attribute, first_part, parse, resolve, text_of
from audit.measure.identity import record_names
from audit.measure.kinds import kind_of_name, kind_of_url
from audit.measure.links import record_links
from audit.measure.main_text import record_main_text
from audit.measure.markup import JsonLd, read_json_ld, record_markup, subjects
from audit.measure.resources import record_resources
from audit.measure.signs import record_markup_signs, record_sections, record_signs
from audit.measure.statements import names_own_place
from audit.measure.stock import record_stock
from audit.measure.usability import record_usability
from audit.measure.words import count_words, folded
from audit.schema.page_facts import PageFacts
from audit.schema.site import PageKind

# Of a long page, signs are sought in this many characters at the top and at the bottom.
TOP, BOTTOM = 30_000, 5_000

_NOT_TEXT = "title, script, style, svg, iframe, noframes, noembed, select, textarea, video, audio"


def measure_page(
    html: str,
    *,
    url: str,
    headers: Mapping[str, str],
    size: int,
    seconds: float,
    is_start: bool,
    is_cut: bool = False,
) -> PageFacts:
    """Raises only TooComplex. The tree is cut down as we go, so the order of the steps matters."""
    part = first_part(html, is_cut=is_cut)
    page = PageFacts(
        url=url, size=size, seconds=seconds, is_partial=is_cut or len(part) < len(html)
    )
    html = part
    headers = {name.lower(): value for name, value in headers.items()}
    document = parse(html).remove("template")
    base = resolve(attribute(document, "base[href]", "href"), url) or url

    # As a crawler that runs no scripts sees it.
    record_directives(page, document, base, headers)
    record_links(page, document, base)
    surroundings = surroundings_of(document)

    # As a browser does.
    document.remove("noscript")
    title = title_of(document)
    json_ld = read_json_ld(document, base)
    record_title(page, title)
    record_head(page, document, headers)
    heading = record_heading(page, document, title if is_start else None)
    record_resources(page, document, base)
    record_usability(page, document, base)
    record_markup(page, document, json_ld)
    record_stock(page, document, json_ld)
    page.ambiguous_encoding = not (html.isascii() or declares_encoding(document, headers))
    if not page.is_documentation:
        record_markup_signs(page, document)
    page.kind = PageKind.HOME if is_start else _kind(page, json_ld, heading)

    # Its text alone.
    text = _record_word_count(page, document.remove(_NOT_TEXT))
    # A manual's prices and phone numbers are examples.
    if not page.is_documentation:
        record_signs(page, document, text)
    record_names(page, document, json_ld, title, text)
    if is_start:
        record_sections(page, document)
        page.headline_has_own_place = names_own_place(page.headline, text)
    if page.kind is PageKind.ARTICLE:
        record_byline(page, document, json_ld, text)
    record_main_text(page, document, title)
    record_emptiness(page, document, surroundings)
    page.looks_not_found = looks_not_found(page, title, heading)
    return page


def _record_word_count(page: PageFacts, document: Document) -> str:
    """Returns the two ends of the text."""
    text = text_of(document)
    page.word_count = count_words(text)
    return text if len(text) <= TOP + BOTTOM else f"{text[:TOP]}\n{text[-BOTTOM:]}"


def _kind(page: PageFacts, json_ld: JsonLd, heading: str) -> PageKind:
    by_url = kind_of_url(page.url)
    if by_url is PageKind.ARTICLE and subjects(json_ld, "CollectionPage"):
        return PageKind.LISTING
    # Another language's front page is not the start page.
    if by_url and by_url is not PageKind.HOME:
        return by_url
    if by_heading := kind_of_name(folded(heading)):
        return by_heading
    if len(subjects(json_ld, "Product")) == 1:
        return PageKind.PRODUCT
    # Plugins call every page an Article, so only the narrower types count.
    if len(subjects(json_ld, "BlogPosting") + subjects(json_ld, "NewsArticle")) == 1:
        return PageKind.ARTICLE
    return PageKind.LISTING if subjects(json_ld, "CollectionPage") else PageKind.OTHER
