"""What a page loads, and what that says about the tool that made it."""

from audit.measure.html import Document, Element, resolve
from audit.measure.tables import table
from audit.schema.page_facts import PageFacts
from audit.schema.site import Platform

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
