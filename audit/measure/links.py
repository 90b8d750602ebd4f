"""Where a page leads, what it loads, and what that says about the tool that made it."""

import re
from functools import lru_cache

from audit.datafiles import table
from audit.measure.html import Document, Element, outermost, resolve
from audit.measure.kinds import kind_of_name
from audit.measure.words import folded, whole_phrases
from audit.schema.page_facts import Link, PageFacts
from audit.schema.site import PageKind, Platform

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


MOST_RESOURCES = 100
# These bound what each page can make us keep.
MOST_IMAGES, LONGEST_IMAGE_URL, MOST_INSECURE = 60, 400, 10

RUNS = (
    "script:is(:not([type]), [type=''], [type=module i], [type*=javascript i], "
    "[type*=ecmascript i])"
)
_STYLESHEET = "link[href][rel~=stylesheet i]:not([rel~=alternate i], [disabled], [href^='#'])"
_BLOCKING_SCRIPT = f"head > {RUNS}[src]:not([async], [defer], [type=module i], [nomodule])"
_BLOCKING_STYLESHEET = (
    f"head > {_STYLESHEET}:is(:not([media]), [media=''], [media=all i], [media=screen i])"
)
_IMAGE = "img[src]:not([srcset], [onerror], [data-src], [src^='data:'], picture > source ~ *)"
_BACKGROUND = "[style*='url(']"
_CSS_URL = r"""url\(\s*(['"]?)(.+?)\1\s*\)"""
# Browsers upgrade insecure images, audio and video by themselves, and refuse these.
_INSECURE = f"{RUNS}[src^='http:' i], iframe[src^='http:' i], {_STYLESHEET}[href^='http:' i]"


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


def record_resources(page: PageFacts, document: Document, base: str) -> None:
    page.stylesheets = addresses(document.select(_STYLESHEET), "href", base)
    page.scripts = addresses(document.select(f"{RUNS}[src]"), "src", base)
    page.image_urls = _image_urls(document, base)
    page.blocking_scripts = len(document.select(_BLOCKING_SCRIPT))
    page.blocking_stylesheets = len(document.select(_BLOCKING_STYLESHEET))
    if page.url.startswith("https:") and not document.select_one(
        "meta[content*='upgrade-insecure-requests' i]"
    ):
        insecure = document.select(_INSECURE)[:MOST_INSECURE]
        page.insecure_files = addresses(insecure, "src", base) + addresses(insecure, "href", base)

    generators = (tag.attr("content") or "" for tag in document.select("meta[name=generator i]"))
    clues = " ".join((*generators, *page.stylesheets, *page.scripts)).lower()
    signs = table("site_signs")
    page.is_documentation = any(sign in clues for sign in signs["generators"]["documentation"])
    counts = {name: sum(map(clues.count, texts)) for name, texts in signs["platforms"].items()}
    # One platform's site may embed another's widget.
    likeliest = max(counts, key=counts.__getitem__)
    page.platform = Platform(likeliest) if counts[likeliest] else None


def _image_urls(document: Document, base: str) -> tuple[str, ...]:
    styles = (each.attr("style") or "" for each in document.select(_BACKGROUND)[:MOST_RESOURCES])
    backgrounds = (found[2] for style in styles if (found := re.search(_CSS_URL, style[:2000])))
    sources = (each.attr("src") or "" for each in document.select(_IMAGE)[:MOST_RESOURCES])
    # A script fills in the likes of "{{ photo }}" and "#".
    written = (src for src in (*sources, *backgrounds) if "." in src and "{" not in src)
    urls = (url for src in written if (url := resolve(src, base)) and len(url) <= LONGEST_IMAGE_URL)
    return tuple(dict.fromkeys(urls))[:MOST_IMAGES]


def addresses(elements: list[Element], name: str, base: str) -> tuple[str, ...]:
    written = filter(None, (element.attr(name) for element in elements[:MOST_RESOURCES]))
    urls = filter(None, (resolve(href, base) for href in written))
    return tuple(dict.fromkeys(urls))
