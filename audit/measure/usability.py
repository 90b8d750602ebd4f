"""Images, forms and the viewport, as a phone or a screen reader meets them."""

import re

from audit.measure.html import Document, Element, Node
from audit.measure.resources import MOST_INSECURE, urls_in
from audit.schema.page_facts import PageFacts

# WCAG asks that text can be enlarged to twice its size.
LEAST_ZOOM = 2
MOST_EXAMINED = 500

_UNSEEN = (
    "[hidden], [aria-hidden=true], [style*='display:none' i], [style*='display: none' i], "
    "[style*='visibility:hidden' i], [style*='visibility: hidden' i]"
)
_PIXEL = "[width='0'], [width='1'], [height='0'], [height='1'], body > :not([alt])[src*='?']"
_PICTURE = f"img:not({_PIXEL})"
_NAMED = "[aria-label], [aria-labelledby], [title]"
_UNDESCRIBED = f":not([alt], [role=presentation], [role=none], {_NAMED})"
_UNSIZED = ":not([width][height], [style*=height i], [style*=aspect-ratio i], [src*='.svg' i])"
# A field out of the tab order is a trap for spam robots.
_FIELD = (
    "form :is(input, select, textarea):not([type=hidden i], [type=submit i], [type=button i], "
    "[type=image i], [type=reset i], [tabindex='-1'], [class*=hidden i], [name*=honey i])"
)


def record_usability(page: PageFacts, document: Document, base: str) -> None:
    page.images_without_alt = len(document.select("img:not([alt])"))
    pictures = _seen(document, _PICTURE)
    page.images = len(pictures)
    page.undescribed_images = sum(picture.matches(_UNDESCRIBED) for picture in pictures)
    page.unsized_images = sum(picture.matches(_UNSIZED) for picture in pictures)
    _record_forms(page, document, base)
    _record_viewport(page, document.select("meta[name=viewport i]"))


def _seen(document: Document, selector: str) -> list[Element]:
    # Each ancestor is judged once: its `style` may hold a megabyte of picture.
    is_unseen: dict[Element, bool] = {}

    def is_seen(element: Element) -> bool:
        unjudged = []
        node: Node | None = element
        while isinstance(node, Element) and node not in is_unseen:
            unjudged.append(node)
            node = node.parent
        verdict = isinstance(node, Element) and is_unseen[node]
        for inner in reversed(unjudged):
            verdict = is_unseen[inner] = verdict or inner.matches(_UNSEEN)
        return not verdict

    return list(filter(is_seen, document.select(selector)[:MOST_EXAMINED]))


def _record_forms(page: PageFacts, document: Document, base: str) -> None:
    fields = _seen(document, _FIELD)
    labelled = {label.attr("for") for label in document.select("label[for]")}
    # A placeholder is a poor label, but screen readers do fall back on it.
    unnamed = [field for field in fields if not field.matches(f"{_NAMED}, [placeholder], label *")]
    page.fields = len(fields)
    page.unlabelled_fields = sum(field.attr("id") not in labelled for field in unnamed)
    page.has_password_form = bool(document.select_one("input[type=password i]"))
    if page.url.startswith("https:"):
        forms = document.select("form[action^='http:' i]")[:MOST_INSECURE]
        page.insecure_form_urls = urls_in(forms, "action", base)


def _record_viewport(page: PageFacts, tags: list[Element]) -> None:
    content = (tags[-1].attr("content") or "").lower()[:300] if tags else ""
    settings = dict(re.findall(r"([a-z-]+) *= *([^\s,;]+)", content))
    width = settings.get("width", "")
    # Some site builders serve phones a page of their own, at a fixed narrow width.
    is_narrow = re.fullmatch(r"[3-5]\d\d", width) is not None
    page.mobile_viewport = width == "device-width" or is_narrow or "initial-scale" in settings
    most = re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", settings.get("maximum-scale", ""))
    page.zoom_blocked = settings.get("user-scalable") in ("no", "0") or (
        most is not None and float(most[0]) < LEAST_ZOOM
    )
