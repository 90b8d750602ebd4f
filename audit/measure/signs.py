"""Looks for what customers look for: a phone number, an address, opening hours, prices.

A sign that we miss becomes a false alarm, so every pattern errs towards finding it.
"""

import re
from collections.abc import Iterable
from functools import cache

from audit.measure.html import Document, outermost
from audit.measure.kinds import kind_of_name
from audit.measure.words import folded, mentions
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.site import PageKind

# Enough digits to tell numbers apart, and few enough to leave out any prefix.
PHONE_KEY_DIGITS = 7
MOST_PHONES = 50
MOST_LABELS = 200

_SELECTORS = {
    Sign.EMAIL: "a[href^='mailto:' i], a[href*='/email-protection']",
    Sign.CONTACT_FORM: "form textarea, iframe[src*=form i]",
    Sign.POSTAL_ADDRESS: "iframe[src*=maps], a[href*='/maps'], a[href*='//maps.']",
    Sign.CART: "form[action*='/cart'], button[name=add-to-cart], a[href*=add-to-cart]",
    Sign.TESTIMONIALS: "blockquote, div[class*=testimonial i], div[class*=review i]",
}
_STREETS = (
    "street|st|road|rd|avenue|ave|av|lane|drive|way|square|place|boulevard|blvd|bd|court|"
    "rue|chemin|route|impasse|allée|quai|cours|calle|avenida|plaza|via|piazza|rua"
)
# Each starts at a digit, which lets the regex engine skip the text in between.
_PATTERNS = {
    Sign.POSTAL_ADDRESS: (
        rf"\d(?:\w?,? (?:[\w'.-]{{1,20}} ){{0,3}}(?:{_STREETS})\b"
        r"|\d{3,4}(?<![\d.,]\d{5})(?<!\b(?:19|20)\d\d),? [a-zà-ÿ]{3}(?<! eur)"
        r"|[a-z]? \d[a-z]{2}\b(?<![ap]m|th|st|nd|rd)|\d{3} ?[a-z]{2} [a-z]{3}(?<=\d[a-z]{2} ...))"
    ),
    Sign.HOURS: (
        r"\d(?: ?[ap]\.?m\b| ?uhr\b|(?:[:.]\d\d| ?h ?(?:\d\d)?) ?(?:[-–—/]|to|à|a|bis|tot) ?\d)"
    ),
    Sign.PRICE: (
        r"\d(?:(?<=[€$£¥₹]\d)|(?<=[€$£¥₹] \d)|(?<=(?:chf|eur|usd) \d)"
        r"|(?:[.,]-)? ?(?:[€$£円元₽]|(?:euros?|eur|usd|chf|dollars|pounds|kr|zł|kč|fcfa|dh)\b))"
    ),
    Sign.FIGURES: (
        r"\d(?: ?[%+]|(?<=(?:since|desde|sinds) \d)|(?<=depuis \d)|(?<=seit \d)"
        r"|(?<=(?:dal) \d)|(?<=\b(?:in|en) \d)\d{3}|(?<![\d:.]\d)[\d,.]{0,8}[ -][^\W\d]{3})"
    ),
}
_PHONE = r"\d(?:[ .()/–-]{0,3}\d){7,14}"


def signs_in_markup(document: Document) -> Sign:
    found = Sign.NONE
    for sign, selector in _SELECTORS.items():
        if document.select_one(selector):
            found |= sign
    return found


def record_signs(page: PageFacts, document: Document, text: str) -> None:
    """`text` is `searchable`."""
    for sign, pattern in _compiled().items():
        if pattern.search(text):
            page.signs |= sign
    if mentions("hours", text):
        page.signs |= Sign.HOURS
    if mentions("testimonials", text):
        page.signs |= Sign.TESTIMONIALS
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


@cache
def _compiled() -> dict[Sign, re.Pattern[str]]:
    return {sign: re.compile(pattern) for sign, pattern in _PATTERNS.items()}
