"""The files that a page loads, and what they say about the tool that made it."""

import re

from audit.datafiles import table
from audit.measure.html import Document, Element, resolve
from audit.schema.page_facts import PageFacts
from audit.schema.site import Platform

MOST_RESOURCES = 100
LONGEST_MAP_URL = 600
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
_PLAYING_VIDEO = "video[autoplay][src], video[autoplay] > source[src]:first-of-type"
_MAP = "iframe[src*='google.'][src*=maps], a[href*='google.'][href*=maps]"
_BACKGROUND = "[style*='url(']"
_CSS_URL = r"""url\(\s*(['"]?)(.+?)\1\s*\)"""
# Browsers upgrade insecure images, audio and video by themselves, and refuse these.
_INSECURE = f"{RUNS}[src^='http:' i], iframe[src^='http:' i], {_STYLESHEET}[href^='http:' i]"


def record_resources(page: PageFacts, document: Document, base: str) -> None:
    page.stylesheets = urls_in(document.select(_STYLESHEET), "href", base)
    page.scripts = urls_in(document.select(f"{RUNS}[src]"), "src", base)
    page.image_urls = _image_urls(document, base)
    if its_map := document.select_one(_MAP):
        page.map_url = (its_map.attr("src") or its_map.attr("href") or "")[:LONGEST_MAP_URL]
    page.blocking_scripts = len(document.select(_BLOCKING_SCRIPT))
    page.blocking_stylesheets = len(document.select(_BLOCKING_STYLESHEET))
    if page.url.startswith("https:") and not document.select_one(
        "meta[content*='upgrade-insecure-requests' i]"
    ):
        insecure = document.select(_INSECURE)[:MOST_INSECURE]
        page.insecure_files = urls_in(insecure, "src", base) + urls_in(insecure, "href", base)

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
    shown = document.select(_PLAYING_VIDEO) + document.select(_IMAGE)
    sources = (each.attr("src") or "" for each in shown[:MOST_RESOURCES])
    # A script fills in the likes of "{{ photo }}" and "#".
    written = (src for src in (*sources, *backgrounds) if "." in src and "{" not in src)
    urls = (url for src in written if (url := resolve(src, base)) and len(url) <= LONGEST_IMAGE_URL)
    return tuple(dict.fromkeys(urls))[:MOST_IMAGES]


def urls_in(elements: list[Element], name: str, base: str) -> tuple[str, ...]:
    written = filter(None, (element.attr(name) for element in elements[:MOST_RESOURCES]))
    urls = filter(None, (resolve(href, base) for href in written))
    return tuple(dict.fromkeys(urls))
