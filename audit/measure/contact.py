"""The ways to reach the business that a page gives, and whether they are a template's samples."""

import re
from collections.abc import Iterable

from audit.measure.html import Document
from audit.measure.words import names_any
from audit.schema.page_facts import PageFacts, Sign

# Enough digits to tell numbers apart, and few enough to leave out any prefix.
PHONE_KEY_DIGITS = 7
MOST_PHONES = 50

_PHONE = re.compile(r"\d(?:[ .()/–-]{0,3}\d){7,14}")
_PHONE_LINKS = "a[href^='tel:' i]"
_MESSAGE_LINKS = "a[href^='sms:' i], a[href*='//wa.me/'], a[href*='whatsapp.com/send']"
_EMAIL_LINKS = "a[href^='mailto:' i], a[href*='/email-protection']"
# North America's 555 numbers are kept for fiction. The rest count up, or repeat themselves.
_SAMPLE_PHONE = re.compile(
    r"(?:1\D*)?(?:[2-9]\d\d\D+555\D+|[2-9]\d\d555(?=01)|555\D+\d{3}\D+|(?:\d{3}\D*)?123\D*(?=4567))\d{4}"
)
_SAMPLE_DIGITS = re.compile(r"\d{0,4}123456789?0?|(?:0|33)[1-7]0{8}|(0\d)\1{4}")
_SAMPLE_TARGET = re.compile(
    r"@(?:example|domain|your-?(?:domain|site|company|website)|votre-?(?:domaine|site))\.\w+$"
    r"|(?:your|votre)[-_]?(?:form|id|email)(?![a-z])|/x{5}"
)


def record_contact_markup(page: PageFacts, document: Document) -> None:
    """Before the fields and frames are cut from the tree."""
    if document.select_one(_EMAIL_LINKS):
        page.signs |= Sign.EMAIL
    if document.select_one("form textarea, form input[type=tel i], iframe[src*=form i]"):
        page.signs |= Sign.CONTACT_FORM
    targets = document.select("a[href^='mailto:' i], form[action]:has(textarea)")[:MOST_PHONES]
    written = ((each.attr("href") or each.attr("action") or "")[:200] for each in targets)
    if any(_SAMPLE_TARGET.search(target.lower().partition("?")[0]) for target in written):
        page.signs |= Sign.SAMPLE_CONTACT


def record_contact_text(page: PageFacts, document: Document, text: str) -> None:
    """`text` is `searchable`."""
    if re.search(r"@(?<=\w@)[\w-]{1,60}\.\w", text):
        page.signs |= Sign.EMAIL
    links = document.select(_PHONE_LINKS)[:MOST_PHONES]
    dialled = [(link.attr("href") or "")[4:44].replace("%20", " ").lstrip("+(") for link in links]
    shown = [found[0] for found in _PHONE.finditer(text) if _may_be_a_phone(found)]
    numbers = dialled + shown[:MOST_PHONES]
    page.phones = phone_keys(numbers)
    if page.phones or document.select_one(_MESSAGE_LINKS):
        page.signs |= Sign.PHONE
    if any(map(_is_a_sample, numbers)):
        page.signs |= Sign.SAMPLE_CONTACT


def phone_keys(numbers: Iterable[str]) -> frozenset[int]:
    digits = (_digits(number[:40]) for number in numbers)
    return frozenset(int(d[-PHONE_KEY_DIGITS:]) for d in digits if len(d) >= PHONE_KEY_DIGITS)


def _digits(number: str) -> str:
    return re.sub(r"[^0-9]", "", number)


def _is_a_sample(number: str) -> bool:
    digits = _digits(number)
    is_full = len(digits) >= 10
    return is_full and bool(_SAMPLE_PHONE.fullmatch(number) or _SAMPLE_DIGITS.fullmatch(digits))


def _may_be_a_phone(found: re.Match[str]) -> bool:
    """Not a date, a range of years, a company's number or the example beside a form's field."""
    year = r"(?:19|20)\d\d"
    if re.fullmatch(rf"{year}\D+{year}|{year}\D\d\d\D\d\d|\d\d\D\d\d\D{year}", found[0]):
        return False
    before = found.string[max(0, found.start() - 14) : found.start()].rpartition("\n")[2]
    return not names_any("other_numbers", before)
