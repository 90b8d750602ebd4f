"""Where a page leads, and whether its menu is made of real links."""

from functools import lru_cache

from audit.measure.html import Document, Element, outermost, resolve
from audit.measure.kinds import kind_of_name
from audit.measure.resources import RUNS
from audit.measure.words import folded, whole_phrases
from audit.schema.page_facts import Link, PageFacts
from audit.schema.site import PageKind

# Some 5,000 ordinary addresses. It bounds what a page can make us keep.
MOST_LINK_CHARACTERS = 400_000
LONGEST_LABEL = 60

_MENUS = ":is(nav, header, footer, [role=navigation], #nav, #menu, .nav, .navbar, .menu)"
_TOP_MENUS = ":is(nav, header, [role=navigation], [id*=nav i], [id*=menu i], [class*=nav i], .menu)"
_MENU_PLACE = (
    ":is(nav, header[id], [w3-include-html], [data-include], :is(div, ul):is(#menu, #nav, #navbar, "
    "#navigation, #header, #site-header, :is([id*=nav i], [id*=header i], [id*=menu i])"
    ":is([id*=placeholder i], [id*=container i], [id*=include i])))"
)
_SCRIPT_LINKS = (
    ":is(nav, [role=navigation]) :is([onclick*='location'], [routerlink], [data-href], "
    "a[href^='#/'], a[href^='#!/'], a[href^='javascript:' i][href*='location'])"
)


def record_links(page: PageFacts, document: Document, base: str) -> None:
    in_menus = set(document.select(f"{_MENUS} a"))
    anchors_by_href: dict[str, list[Element]] = {}
    for anchor in _anchors(document):
        if href := (anchor.attr("href") or "").partition("#")[0]:
            anchors_by_href.setdefault(href, []).append(anchor)

    anchors_by_url: dict[str, list[Element]] = {}
    room = MOST_LINK_CHARACTERS
    for href, anchors in anchors_by_href.items():
        if url := resolve(href, base):
            if (room := room - len(url)) < 0:
                break
            anchors_by_url.setdefault(url, []).extend(anchors)

    page.links = tuple(_link(url, anchors, in_menus) for url, anchors in anchors_by_url.items())
    page.script_links = sum(map(_has_no_address, document.select(_SCRIPT_LINKS)))
    page.awaits_menu = _awaits_menu(document)


def _anchors(document: Document) -> list[Element]:
    if document.select_one("area"):
        return outermost(document, "a[href], area[href]")
    # The same, from the parser's index of tags.
    return document.select("a[href]:not(a[href] *)")


def _awaits_menu(document: Document) -> bool:
    if document.select_one(f"{_TOP_MENUS} a[href]:not([href^='tel:'], [href^='mailto:'])"):
        return False
    places = document.select(f"{_MENU_PLACE}:not(:has(:not(ul, div, script)))")[:10]
    is_vacant = any(not place.text.strip() or place.select_one("script") for place in places)
    return is_vacant and bool(document.select_one(RUNS))


def _link(url: str, anchors: list[Element], in_menus: set[Element]) -> Link:
    nofollow = vague = True
    hint = None
    # A few anchors settle it; an index may have hundreds to one page.
    for anchor in anchors[:4]:
        label = anchor.attr("aria-label") or anchor.text.strip()
        is_vague, kind = _read_label(label) if len(label) <= LONGEST_LABEL else (False, None)
        nofollow = nofollow and "nofollow" in (anchor.attr("rel") or "").lower()
        vague = vague and is_vague and not anchor.attr("title")
        hint = hint or kind
    return Link(url, nofollow, vague, hint, not in_menus.isdisjoint(anchors))


@lru_cache(maxsize=4096)
def _read_label(label: str) -> tuple[bool, PageKind | None]:
    name = folded(label)
    return name in whole_phrases("vague_links"), kind_of_name(name)


def _has_no_address(element: Element) -> bool:
    href = (element.attr("href") or "#").lower()
    return href.startswith(("#", "javascript:")) and not element.select_one("a[href]")
