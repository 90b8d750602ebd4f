"""Looks for what customers look for: a phone number, an address, opening hours, prices."""

import re

from audit.measure.contact import record_contact_markup, record_contact_text
from audit.measure.html import Document, outermost
from audit.measure.kinds import kind_of_name
from audit.measure.reviews import shows_reviews
from audit.measure.statements import (
    may_state_address,
    states_address,
    states_figure,
    states_hours,
    states_price,
)
from audit.measure.words import folded, mentions, plainly_typed
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.site import PageKind

MOST_LABELS = 200
WORDS_ON_A_PARKED_PAGE, LINKS_ON_A_PARKED_PAGE = 250, 3

_CART = "form[action*='/cart'], button[name=add-to-cart], a[href*=add-to-cart]"
# "SIRET : à compléter" or "[Company name]", but not "un formulaire à compléter".
_BLANK = (
    r"[:\[(]\s{0,3}(?:[àa] (?:compléter|renseigner|remplir)|to be (?:completed|filled)|x{3})"
    r"|\[(?:insert|your|company|business|nom|votre|adresse|address|numéro|raison sociale)\b"
    r"[^]\n]{0,40}]"
)


def record_markup_signs(page: PageFacts, document: Document) -> None:
    record_contact_markup(page, document)
    if document.select_one(_CART):
        page.signs |= Sign.CART


def record_signs(page: PageFacts, document: Document, written: str) -> None:
    written = plainly_typed(written)
    text = written.lower()
    if states_figure(text):
        page.signs |= Sign.FIGURES
    # An article's prices, addresses and quotations are other people's.
    if page.kind is not PageKind.ARTICLE:
        stated = {
            Sign.POSTAL_ADDRESS: states_address(written),
            Sign.POSSIBLE_ADDRESS: may_state_address(written),
            Sign.SERVICE_AREA: mentions("service_area", text),
            Sign.HOME_VISITS: mentions("home_visits", text),
            Sign.HOURS: states_hours(text),
            Sign.PRICE: states_price(text),
            Sign.TESTIMONIALS: shows_reviews(document, text),
        }
        for sign in filter(stated.get, stated):
            page.signs |= sign
    if page.kind is PageKind.LEGAL and re.search(_BLANK, text):
        page.signs |= Sign.UNFILLED
    if page.kind is PageKind.HOME and _is_parked(page, text):
        page.signs |= Sign.PARKED
    record_contact_text(page, document, text)


def record_sections(page: PageFacts, document: Document) -> None:
    labels = outermost(document, "h1, h2, h3, h4, a[href^='#'], footer button")[:MOST_LABELS]
    kinds = {kind_of_name(folded(label.text.strip()[:60])) for label in labels}
    if PageKind.ABOUT in kinds:
        page.signs |= Sign.ABOUT_SECTION
    if PageKind.LEGAL in kinds:
        page.signs |= Sign.LEGAL_SECTION


def _is_parked(page: PageFacts, text: str) -> bool:
    """A broker of domains says the same, on a site with more to it."""
    own = page.url.split("/")[2]
    inner_links = sum(link.url.split("/")[2] == own for link in page.links)
    is_bare = page.word_count <= WORDS_ON_A_PARKED_PAGE and inner_links <= LINKS_ON_A_PARKED_PAGE
    return is_bare and mentions("parked", text)
