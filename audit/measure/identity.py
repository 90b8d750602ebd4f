"""What the business calls itself."""

import re
from itertools import islice

from audit.measure.head import parts_of, sharing_tag
from audit.measure.html import Document
from audit.measure.markup import LONGEST_VALUE, Item, JsonLd, own_organisations, subjects
from audit.measure.words import folded, whole_phrases
from audit.names import core_words, words_of
from audit.schema.page_facts import PageFacts
from audit.schema.site import PageKind

MOST_NAMES = 8
LONGEST_NAME = 80

# Elsewhere, the organisation described may be one that the site lists or writes about.
_ABOUT_ITSELF = (PageKind.HOME, PageKind.ABOUT, PageKind.CONTACT)


def record_names(
    page: PageFacts, document: Document, json_ld: JsonLd, title: str, text: str
) -> None:
    site_name = sharing_tag(document, "og:site_name")[:LONGEST_VALUE]
    organisations = own_organisations(json_ld) if page.kind in _ABOUT_ITSELF else []
    candidates = [names for item in organisations if (names := _names_of(item))]
    if site_name and candidates:
        agreeing = [names for names in candidates if any(_are_alike(site_name, n) for n in names)]
        page.names_agree = bool(agreeing)
        # Some sites mark up each of their services as one more organisation.
        candidates = agreeing or candidates

    websites = subjects(json_ld, "WebSite")[:2]
    site_names = [site_name, *(name for item in websites for name in item.texts("name"))]
    described = [name for names in candidates for name in names]
    # A site's name is often followed by its slogan.
    names = described + [part for name in site_names for part in parts_of(name)[:1]]
    if page.kind is PageKind.HOME:
        names += _names_in_title(title, page.url, text)
    page.own_names = tuple(islice(filter(_could_be_a_name, dict.fromkeys(names)), MOST_NAMES))


def _names_of(organisation: Item) -> list[str]:
    keys = ("name", "alternateName", "legalName")
    return [name for key in keys for name in organisation.texts(key)]


def _names_in_title(title: str, url: str, text: str) -> list[str]:
    """The parts of a title that the domain or the copyright line confirms."""
    owners = url.split("/")[2].split(".")[:-1]
    for notice in re.findall(r"©.{0,80}", text)[-3:]:
        owners += re.split(r"(?i)[©.,|·•–—]| - |\d{4}|copyright|all rights|tous droits", notice)
    confirmed = {name for name in map(_squashed, owners) if len(name) > 3}
    pieces = (piece.strip() for part in parts_of(title) for piece in part.split(", "))
    return [piece for piece in pieces if _squashed(piece) in confirmed]


def _could_be_a_name(name: str) -> bool:
    plain = folded(name)
    generic = plain in whole_phrases("placeholder_titles") or plain in whole_phrases("greetings")
    return bool(plain) and len(name) <= LONGEST_NAME and not generic


def _are_alike(one: str, other: str) -> bool:
    """They share a word, or one holds the other or its initials."""
    for name, rest in ((one, other), (other, one)):
        words = core_words(words_of(name))
        initials = "".join(word[0] for word in words)
        marks = ["".join(words), *(word for word in (*words, initials) if len(word) > 2)]
        if any(mark in _squashed(rest) for mark in marks):
            return True
    return False


def _squashed(text: str) -> str:
    return "".join(core_words(words_of(text)))
