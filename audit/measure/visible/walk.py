"""A page as passages of text in reading order, each seen by a visitor or not."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from audit.invisible import without_invisibles
from audit.measure.html import Document, Element, Namespace, Text, collapsed
from audit.measure.visible.cascade import Cascade, OutOfTime, Variables
from audit.measure.visible.geometry import Place, placed
from audit.measure.visible.paint import Paint, Stack, painted
from audit.measure.visible.properties import Style

# Matching a selector can cost the square of this, in one call that cannot be interrupted.
MOST_CHILDREN = 2000

_CODE = {"head", "script", "style"}
_NEVER_SHOWN = {"template", "noscript", "noembed", "noframes", "title"}
_NEVER_SHOWN |= {"iframe", "canvas", "video", "audio", "meter", "progress"}  # fallback content
_NEVER_SHOWN |= {"desc", "metadata", "defs", "symbol", "clipPath", "mask", "pattern", "marker"}
_NEVER_SHOWN |= {"annotation", "annotation-xml", "mphantom"}
_SVG_TEXT = {"text", "tspan", "textPath", "a", "foreignObject"}
_INLINE = {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em"}
_INLINE |= {"font", "i", "ins", "kbd", "mark", "q", "s", "samp", "small", "span", "strong", "sub"}
_INLINE |= {"sup", "time", "tspan", "tt", "u", "var", "wbr"}


# The footer usually says where the business is, so it gets this much before the main content.
FOOTER_SHARE = 0.15


class Sight(Enum):
    SEEN = auto()
    HIDDEN = auto()
    # In a closed `details` or a drop-down list, which the visitor can open.
    FOLDED = auto()


class Region(Enum):
    MAIN = auto()
    FOOTER = auto()
    OTHER = auto()
    MENU = auto()


_REGIONS = {"main": Region.MAIN, "article": Region.MAIN, "nav": Region.MENU, "aside": Region.MENU}
_REGIONS |= {"footer": Region.FOOTER, "address": Region.FOOTER, "contentinfo": Region.FOOTER}
_REGIONS |= {"navigation": Region.MENU}


class Passage(NamedTuple):
    text: str
    sight: Sight
    region: Region


_LINE_BREAK = Passage("\n", Sight.SEEN, Region.OTHER)


@dataclass(slots=True)
class _Box:
    element: Element
    style: Style = field(default_factory=dict)
    variables: Variables = field(default_factory=Variables)
    place: Place = field(default_factory=Place)
    paint: Paint = field(default_factory=Paint)
    region: Region = Region.OTHER


def passages(document: Document, cascade: Cascade) -> Iterator[Passage]:
    """Stops early when time runs out: what was not judged is not read."""
    for element in [found for found in document.iter_elements() if len(found) > MOST_CHILDREN]:
        for child in list(element)[MOST_CHILDREN:]:
            child.extract()
    # A shadow tree, which we do not read, replaces its host's children unless it has a slot.
    for shadow in document.select("template[shadowrootmode]"):
        if isinstance(host := shadow.parent, Element) and not shadow.select_one("slot"):
            host.attrs["style"] = "display:none!important"
    with suppress(OutOfTime):
        root = next(document.iter_elements())
        pending: list[Passage | _Box] = [
            _box(_Box(root), root, *cascade.style_of(root, Variables()))
        ]
        while pending:
            item = pending.pop()
            if isinstance(item, Passage):
                yield item
            else:
                pending += reversed(list(_content(item, cascade)))


def _content(box: _Box, cascade: Cascade) -> Iterator[Passage | _Box]:
    element = box.element
    children = [
        child
        for child in element
        if isinstance(child, Text) or (isinstance(child, Element) and child.tag not in _CODE)
    ]
    styles = {
        child: cascade.style_of(child, box.variables)
        for child in children
        if isinstance(child, Element)
    }
    stack = Stack(element, box.style, box.paint, {child: own for child, (own, _) in styles.items()})
    is_drawn = element.namespace is not Namespace.SVG or element.tag in _SVG_TEXT
    unfolded = _unfolded(element)
    for child in children:
        is_folded = unfolded is not None and child not in unfolded
        if isinstance(child, Text):
            shows = is_drawn and box.place.shows_text and stack.paint_for(None).shows_text
            sight = Sight.FOLDED if is_folded else Sight.SEEN if shows else Sight.HIDDEN
            # The dots keep a space at either end, where there was one.
            yield Passage(collapsed(f".{child.data}.")[1:-1], sight, box.region)
        elif is_folded or _is_left_out(child, styles[child][0]):
            sight = Sight.FOLDED if is_folded else Sight.HIDDEN
            yield Passage(f" {collapsed(' '.join(child.strings))} ", sight, box.region)
        else:
            style, variables = styles[child]
            inner = _box(replace(box, paint=stack.paint_for(child)), child, style, variables)
            yield from (inner,) if _is_inline(child, style) else (_LINE_BREAK, inner, _LINE_BREAK)


def _box(parent: _Box, element: Element, style: Style, variables: Variables) -> _Box:
    region = _REGIONS.get(element.attr("role") or element.tag, parent.region)
    if element.tag in ("html", "body"):
        # A page that hides all of itself is waiting for a script to show it.
        style = {name: value for name, value in style.items() if name not in ("opacity", "height")}
    elif _is_inline(element, style):
        style = {name: value for name, value in style.items() if not name.startswith("overflow")}
    elif element.tag == "svg":
        style = {"overflow-x": "hidden", "overflow-y": "hidden", **style}
    place, paint = parent.place, parent.paint
    if style:
        place, paint = placed(style, place), painted(style, paint)
    if element.tag == "svg":
        paint = replace(paint, fill=style.get("fill", "black"))
    return _Box(element, style, variables, place, paint, region)


def _is_inline(element: Element, style: Style) -> bool:
    """Such an element runs on in its line, and has no box that could cut its text off."""
    return (
        element.tag in _INLINE
        and style.get("display", "inline") == "inline"
        and style.get("position") not in ("absolute", "fixed")
        and style.get("float", "none") == "none"
    )


def _is_left_out(element: Element, style: Style) -> bool:
    return element.tag != "body" and (
        element.tag in _NEVER_SHOWN
        or (element.tag == "object" and bool(element.attr("data")))
        or style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
    )


def _unfolded(element: Element) -> list[Element] | None:
    """The children that show while the element is closed. None if all of them do."""
    if element.tag == "details" and "open" not in element.attrs:
        return element.select(":scope > summary")[:1]
    if element.tag == "select" and not element.matches("[multiple], [size]"):
        return (element.select(":scope > [selected]") or element.select(":scope > option"))[:1]
    return None


def seen_text(passages: Sequence[Passage], limit: int) -> str:
    """One line per block, in page order. If it must cut, menus go first and main content last."""
    lines = _lines(passages)
    kept = [0] * len(lines)
    room = limit + 1
    for region, share in ((Region.FOOTER, FOOTER_SHARE), *((region, 1) for region in Region)):
        allowance = min(room, int(limit * share) + 1)
        for at, (text, where) in enumerate(lines):
            if where is region and allowance > 0:
                # Each line also takes a line break.
                more = min(len(text) + 1 - kept[at], allowance)
                kept[at] += more
                allowance -= more
                room -= more
    return "\n".join(text[: n - 1] for (text, _), n in zip(lines, kept, strict=True) if n > 1)


def hidden_runs(passages: Sequence[Passage]) -> list[str]:
    """Hidden text, joined wherever no visible word comes between."""
    runs = groupby(passages, lambda p: p.sight is Sight.HIDDEN or not p.text.strip())
    return ["".join(passage.text for passage in run) for is_hidden, run in runs if is_hidden]


def _lines(passages: Sequence[Passage]) -> list[tuple[str, Region]]:
    seen = (passage for passage in passages if passage.sight is Sight.SEEN or passage.text == " ")
    lines: dict[str, Region] = {}
    for _, group in groupby(seen, lambda passage: passage.text == "\n"):
        parts = list(group)
        if text := " ".join(without_invisibles("".join(part.text for part in parts)).split()):
            # A repeated line says nothing new.
            lines.setdefault(text, parts[0].region)
    return list(lines.items())
