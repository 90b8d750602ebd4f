"""Tells what a page or a link's target is for from its URL or its name, in the common languages."""

import re
from functools import cache, lru_cache
from itertools import chain
from urllib.parse import unquote

from audit.datafiles import table
from audit.languages import language_of
from audit.measure.words import folded, listed, whole_phrases
from audit.schema.site import PageKind

# A longer name is a headline: "about the new rules on tyres" is no about page.
MOST_WORDS_IN_A_NAME = 5
DEEPEST_KEY_PAGE = 3

_SHARE_BUTTON = ("/share", "/intent/", "/pin/create", "/dialog/")


def kind_of_url(url: str) -> PageKind | None:
    address, _, query = url.partition("#")[0].partition("?")
    segments = [segment for segment in address.split("/")[3:] if segment]
    if segments and len(segments[0]) in (2, 5) and _is_language_folder(segments[0]):
        del segments[0]
    names = [name for name in map(_name_in, segments) if name not in ("index", "default")]
    if not names:
        return None if query else PageKind.HOME
    return _kind_by_folder(names) or _kind_by_name(names)


def kind_of_name(name: str) -> PageKind | None:
    """The kind that a `folded` menu entry, heading or last part of an address stands for."""
    if kind := _kinds("names").get(name):
        return kind
    words = name.split()
    if len(words) > MOST_WORDS_IN_A_NAME:
        return None
    openings = (" ".join(words[:length]) for length in range(1, len(words) + 1))
    kinds = chain(map(_kinds("openings").get, openings), map(_kinds("words").get, words))
    return next(filter(None, kinds), None)


def is_side_page(url: str) -> bool:
    """A gallery, a booking form and the like, which are of no kind and describe no service."""
    segments = url.partition("?")[0].split("/")[3:]
    names = [name for name in map(_name_in, segments) if name not in ("", "index", "default")]
    return not names or names[-1] in whole_phrases("side_pages") | whole_phrases("greetings")


def _kind_by_folder(names: list[str]) -> PageKind | None:
    folders = _kinds("folders")
    last = names[-1]
    if last in folders or names[-2:-1] == ["page"] and last.isdigit():  # noqa: RUF021
        return PageKind.LISTING
    for name in reversed(names[:-1]):
        if folders.get(name) is PageKind.ARTICLE and _is_archive(names):
            return PageKind.LISTING
        if name in folders:
            return folders[name]
    if re.match(r"(?:19|20)\d\d/\d\d?(?:/|$)", "/".join(names)):
        return PageKind.LISTING if last.isdigit() else PageKind.ARTICLE
    return None


def _is_archive(names: list[str]) -> bool:
    """Such as /blog/2026/05, or /blog/recipes: an article's name has several words or an id."""
    return " " not in names[-1] and not (names[-1].isdigit() and len(names[-1]) > 4)


def _kind_by_name(names: list[str]) -> PageKind | None:
    if len(names) <= DEEPEST_KEY_PAGE and (kind := kind_of_name(names[-1])):
        return kind
    section = _kinds("names").get(names[0])
    inherited = (PageKind.SERVICES, PageKind.FAQ, PageKind.LEGAL, PageKind.ACCOUNT)
    return section if section in inherited else None


def _is_language_folder(segment: str) -> bool:
    return segment[2:3] in ("", "-", "_") and language_of(segment) is not None


@lru_cache(maxsize=2048)
def _name_in(segment: str) -> str:
    return folded(re.sub(r"\.(?:[sx]?html?|php|aspx?|jsp)$", "", unquote(segment).lower()))


@cache
def _kinds(section: str) -> dict[str, PageKind]:
    by_kind = table("page_kinds")[section].items()
    return {folded(name): PageKind(kind) for kind, names in by_kind for name in listed(names)}


def is_profile(url: str) -> bool:
    signs = table("site_signs")["profiles"]
    _, _, host, *path = url.lower().split("/", 3)
    if any(address in url for address in signs["addresses"]):
        return True
    is_known = any(label in signs["names"] for label in host.split(".")[:-1])
    return is_known and any(path) and not any(part in url for part in _SHARE_BUTTON)
