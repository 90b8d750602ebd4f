"""Where a page leads, what it loads, and what that says about the tool that made it."""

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
_SCRIPT_LINKS = (
    ":is(nav, [role=navigation]) :is([onclick*='location'], [routerlink], [data-href], "
    "a[href^='#/'], a[href^='#!/'], a[href^='javascript:' i][href*='location'])"
)


MOST_RESOURCES = 100

RUNS = (
    "script:is(:not([type]), [type=''], [type=module i], [type*=javascript i], "
    "[type*=ecmascript i])"
)
_STYLESHEET = "link[href][rel~=stylesheet i]:not([rel~=alternate i], [disabled])"
_BLOCKING_SCRIPT = f"head > {RUNS}[src]:not([async], [defer], [type=module i], [nomodule])"
_BLOCKING_STYLESHEET = (
    f"head > {_STYLESHEET}:is(:not([media]), [media=''], [media=all i], [media=screen i])"
)
# Browsers upgrade insecure images, audio and video by themselves, and refuse these.
_INSECURE = f"{RUNS}[src^='http:' i], iframe[src^='http:' i], {_STYLESHEET}[href^='http:' i]"


def record_links(page: PageFacts, document: Document, base: str) -> None:
    in_menus = set(document.select(f"{_MENUS} a"))
    anchors_by_href: dict[str, list[Element]] = {}
    for anchor in outermost(document, "a[href], area[href]"):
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
    page.stylesheets = _addresses(document.select(_STYLESHEET), "href", base)
    page.scripts = _addresses(document.select(f"{RUNS}[src]"), "src", base)
    page.blocking_scripts = len(document.select(_BLOCKING_SCRIPT))
    page.blocking_stylesheets = len(document.select(_BLOCKING_STYLESHEET))
    if page.url.startswith("https:") and not document.select_one(
        "meta[content*='upgrade-insecure-requests' i]"
    ):
        page.insecure_resources = len(document.select(_INSECURE))

    generators = (tag.attr("content") or "" for tag in document.select("meta[name=generator i]"))
    clues = " ".join((*generators, *page.stylesheets, *page.scripts)).lower()
    signs = table("site_signs")
    page.is_documentation = any(sign in clues for sign in signs["generators"]["documentation"])
    counts = {name: sum(map(clues.count, texts)) for name, texts in signs["platforms"].items()}
    # One platform's site may embed another's widget.
    likeliest = max(counts, key=counts.__getitem__)
    page.platform = Platform(likeliest) if counts[likeliest] else None


def _addresses(elements: list[Element], name: str, base: str) -> tuple[str, ...]:
    written = filter(None, (element.attr(name) for element in elements[:MOST_RESOURCES]))
    urls = filter(None, (resolve(href, base) for href in written))
    return tuple(dict.fromkeys(urls))
