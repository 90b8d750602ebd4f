"""The HTML parser, the limit on what it is given, and a few ways of reading its tree."""

import re
import threading
from itertools import islice

import turbohtml
from ada_url import join_url
from turbohtml import Comment, Document, Element, Namespace, Node, Text
from turbohtml.convert import css_specificity
from turbohtml.detect import detect_language

__all__ = [
    "Comment",
    "Document",
    "Element",
    "Namespace",
    "Node",
    "Text",
    "TooComplex",
    "attribute",
    "collapsed",
    "first_part",
    "guess_language",
    "has_any",
    "outermost",
    "parse",
    "resolve",
    "specificity",
    "text_of",
]

# Ordinary pages have a few thousand. The full table of contents of Python's manual fits.
MOST_TAGS = 60_000
# The parser adds some of its own, such as <tbody>.
MOST_ELEMENTS = 70_000
LONGEST_URL = 2_000

_LAYOUT = turbohtml.PlainText(layout="strict", bullet="")
_C0_AND_SPACE = "".join(map(chr, range(33)))
# Misnested tags can make the tree 17 times larger than the source suggests. The parser holds the
# GIL anyway, so it costs nothing to have only one such tree at a time.
_PARSING = threading.Lock()


class TooComplex(Exception):  # noqa: N818
    """Misnested tags have made more elements than we are willing to read."""


def first_part(html: str, *, is_cut: bool = False) -> str:
    """As much as we parse. If that is not all, it ends before any half of a tag or a script."""
    tags = html.count("<") if len(html) > MOST_TAGS else 0
    if tags > MOST_TAGS and tags - html.count("</") > MOST_TAGS:
        end = next(islice(re.finditer("<(?!/)", html), MOST_TAGS, None)).start()
    elif is_cut:
        end = html.rfind(">") + 1
    else:
        return html
    script = html.rfind("<script", 0, end)
    return html[: script if script > html.rfind("</script", 0, end) else end]


def parse(html: str) -> Document:
    """The tree that a browser with scripts turned off would build from the first part."""
    html = first_part(html)
    with _PARSING:
        document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
        if document.xpath("count(//*) <= $most", most=MOST_ELEMENTS):
            return document
        del document
    raise TooComplex


def resolve(href: str, base: str) -> str | None:
    """The http(s) address that a browser would follow, without its fragment."""
    href = href.partition("#")[0].strip(_C0_AND_SPACE) or base.partition("#")[0]
    if len(href) > LONGEST_URL:
        return None
    # Not turbohtml's resolver, which writes past a buffer on long non-Latin host names.
    try:
        url = join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) and len(url) <= LONGEST_URL else None


def attribute(node: Node, selector: str, name: str) -> str:
    """An attribute of the first element that matches, or "" if there is none."""
    element = node.select_one(selector)
    return collapsed(element.attr(name) or "") if element else ""


def outermost(node: Node, selector: str) -> list[Element]:
    """Matches that are not inside another, so that reading all their texts takes linear time."""
    if not node.select_one(selector):
        return []
    return node.select(f":is({selector}):not(:is({selector}) *)")


def has_any(node: Node, *selectors: str) -> bool:
    """One selector that ends in a tag is looked up in an index. A list searches the whole tree."""
    return any(map(node.select_one, selectors))


def text_of(node: Node) -> str:
    """The text, with each block on a line of its own."""
    return node.to_text(_LAYOUT)


def collapsed(text: str) -> str:
    return " ".join(text.split())


def guess_language(text: str) -> str | None:
    """An ISO 639-3 code, if one language is the clear winner."""
    match = detect_language(text)
    return match.language if match.confidence == 1 else None


def specificity(selector: str) -> tuple[int, int, int] | None:
    """The weight of one CSS selector. None if `Element.matches` would refuse it."""
    try:
        return css_specificity(selector)[0]
    except ValueError:
        return None
