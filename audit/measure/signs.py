"""Looks for what customers look for: a phone number, an address, opening hours, prices."""

import re
from collections.abc import Iterable

from audit.measure.html import Document, outermost
from audit.measure.kinds import kind_of_name
from audit.measure.reviews import shows_reviews
from audit.measure.statements import states_address, states_figure, states_hours, states_price
from audit.measure.words import folded, mentions, searchable
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.site import PageKind

# Enough digits to tell numbers apart, and few enough to leave out any prefix.
PHONE_KEY_DIGITS = 7
MOST_PHONES = 50
MOST_LABELS = 200
WORDS_ON_A_PARKED_PAGE, LINKS_ON_A_PARKED_PAGE = 250, 3

_SELECTORS = {
    Sign.EMAIL: "a[href^='mailto:' i], a[href*='/email-protection']",
    Sign.CONTACT_FORM: "form textarea, iframe[src*=form i]",
    Sign.CART: "form[action*='/cart'], button[name=add-to-cart], a[href*=add-to-cart]",
}
# "SIRET : à compléter" or "[Company name]", but not "un formulaire à compléter".
_BLANK = (
    r"[:\[(]\s{0,3}(?:[àa] (?:compléter|renseigner|remplir)|to be (?:completed|filled)|x{3})"
    r"|\[(?:insert|your|company|business|nom|votre|adresse|address|numéro|raison sociale)\b"
    r"[^]\n]{0,40}]"
)
_PHONE = r"\d(?:[ .()/–-]{0,3}\d){7,14}"


def signs_in_markup(document: Document) -> Sign:
    found = Sign.NONE
    for sign, selector in _SELECTORS.items():
        if document.select_one(selector):
            found |= sign
    return found


def record_signs(page: PageFacts, document: Document, written: str) -> None:
    text = searchable(written)
    if states_figure(text):
        page.signs |= Sign.FIGURES
    # An article's prices, addresses and quotations are other people's.
    if page.kind is not PageKind.ARTICLE:
        stated = {
            Sign.POSTAL_ADDRESS: states_address(written.replace("\u00a0", " ")),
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
    if re.search(r"@(?<=\w@)[\w-]{1,60}\.\w", text):
        page.signs |= Sign.EMAIL

    dialled = [a.attr("href") or "" for a in document.select("a[href^='tel:' i]")[:MOST_PHONES]]
    shown = [number for number in re.findall(_PHONE, text) if not _is_dates(number)]
    page.phones = phone_keys(dialled + shown[:MOST_PHONES])
    if dialled or page.phones:
        page.signs |= Sign.PHONE


def record_sections(page: PageFacts, document: Document) -> None:
    labels = outermost(document, "h2, h3, a[href^='#'], footer button")[:MOST_LABELS]
    kinds = {kind_of_name(folded(label.text.strip()[:60])) for label in labels}
    if PageKind.ABOUT in kinds:
        page.signs |= Sign.ABOUT_SECTION
    if PageKind.LEGAL in kinds:
        page.signs |= Sign.LEGAL_SECTION


def phone_keys(numbers: Iterable[str]) -> frozenset[int]:
    digits = (re.sub(r"[^0-9]", "", number[:40].replace("%20", "")) for number in numbers)
    return frozenset(int(d[-PHONE_KEY_DIGITS:]) for d in digits if len(d) >= PHONE_KEY_DIGITS)


def _is_dates(number: str) -> bool:
    """A date, or a range of years."""
    year = r"(?:19|20)\d\d"
    dates = rf"{year}\D+{year}|{year}\D\d\d\D\d\d|\d\d\D\d\d\D{year}"
    return re.fullmatch(dates, number) is not None


def _is_parked(page: PageFacts, text: str) -> bool:
    """A broker of domains says the same, on a site with more to it."""
    own = page.url.split("/")[2]
    inner_links = sum(link.url.split("/")[2] == own for link in page.links)
    is_bare = page.word_count <= WORDS_ON_A_PARKED_PAGE and inner_links <= LINKS_ON_A_PARKED_PAGE
    return is_bare and mentions("parked", text)
