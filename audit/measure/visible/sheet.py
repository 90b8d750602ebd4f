"""One style sheet, flattened to the rules that apply on our screen and bear on visibility."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import tinycss2

from audit.measure.html import specificity
from audit.measure.visible.properties import SCENERY, canonical
from audit.measure.visible.values import (
    LONGEST_VALUE,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    call,
    length,
    split,
)

_SIZES = {"width": SCREEN_WIDTH, "inline-size": SCREEN_WIDTH, "height": SCREEN_HEIGHT, "color": 8}
_SIZES |= {"device-width": SCREEN_WIDTH, "device-height": SCREEN_HEIGHT, "resolution": 1}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "any-hover": "hover",
    "pointer": "fine",
    "any-pointer": "fine",
    "scripting": "enabled",
    "display-mode": "browser",
    "forced-colors": "none",
    "prefers-color-scheme": "light",
    "prefers-contrast": "no-preference",
    "prefers-reduced-motion": "no-preference",
}
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


MOST_CACHED_SHEETS, MOST_CACHED_CSS = 500, 4_000_000
MOST_NESTING = 10
MOST_SELECTORS = 30_000
LONGEST_SELECTOR = 400
# Each of these multiplies the cost of one match by the number of siblings or descendants.
MOST_SCANS = 2
_SCANS = r"~(?!=)|:has\(|:nth-|-of-type| of "
_IDENTIFIER = r"(?:[\w-]|[^\x00-\x7f]|\\[0-9a-fA-F]{1,6} ?|\\.)+"

# The names of nested cascade layers, outermost first.
Layer = tuple[str, ...]


def media_holds(queries: str) -> bool:
    return not queries.strip() or _holds(queries, _has_feature)


def supports_holds(condition: str) -> bool:
    """A current browser supports whatever is not another browser's prefix."""
    return _holds(condition, lambda feature: not re.search("-(?:moz|ms|o)-", feature))


def _holds(conditions: str, is_true: Callable[[str], bool]) -> bool:
    def holds(condition: str) -> bool:
        parts = [part for part in split(condition.replace(")", ") "), " ") if part != "only"]
        is_negated = parts[:1] == ["not"]
        results = (part_holds(part) for part in parts if part not in ("and", "or", "not"))
        return (any(results) if "or" in parts else all(results)) != is_negated

    def part_holds(part: str) -> bool:
        if not part.startswith("("):
            return part in ("all", "screen") or part.startswith("selector(")
        inside = part[1:-1].strip()
        return holds(inside) if inside.startswith(("(", "not ")) else is_true(inside)

    if len(conditions) > LONGEST_VALUE or conditions.count("(") > 40:
        return False
    return any(map(holds, split(" ".join(conditions.lower().split()), ",")))


def _has_feature(feature: str) -> bool:
    name, colon, value = (part.strip() for part in feature.partition(":"))
    if name in _KEYWORDS:
        actual = _KEYWORDS[name]
        return actual == value if colon else actual not in ("none", "no-preference")
    if colon:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
        feature = re.sub("^m(?:in|ax)-", "", name) + sign + value
    # "600px <= width < 900px": sizes at the even places, signs between them.
    parts = [part.strip() for part in re.split("([<>]=?|=)", feature)]
    sizes = [_SIZES.get(part) or length(part.removesuffix("dppx")) for part in parts[::2]]
    known = [size for size in sizes if size is not None]
    return known == sizes and all(
        _COMPARE.get(sign, operator.eq)(*pair)
        for sign, pair in zip(parts[1::2], pairwise(known), strict=True)
    )


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool


class Rule(NamedTuple):
    selector: str
    specificity: tuple[int, int, int]
    # An id, class or tag that a matching element has ("#a", ".b", "p"), or "*".
    subject: str
    # Ids and classes without which nothing in a page can match.
    needs: frozenset[str]
    layer: Layer
    declarations: tuple[Declaration, ...]


class Import(NamedTuple):
    address: str
    layer: Layer


@dataclass
class Sheet:
    imports: list[Import] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    # How each animation ends.
    last_frames: dict[str, tuple[Declaration, ...]] = field(default_factory=dict)


_recent: dict[str, Sheet] = {}


def flatten(css: str) -> Sheet:
    """Cached, because the pages of a site share their sheets. Callers must not change it."""
    if (sheet := _recent.get(css)) is None:
        # Bounded by size, which `lru_cache` cannot be.
        held = list(_recent)
        if len(held) >= MOST_CACHED_SHEETS or sum(map(len, held)) + len(css) > MOST_CACHED_CSS:
            _recent.clear()
        sheet = _recent[css] = _parse(css)
    return sheet


def _parse(css: str) -> Sheet:
    sheet = Sheet()
    try:
        nodes = tinycss2.parse_stylesheet(css.removeprefix("\ufeff"), True, True)
        _add_block(sheet, nodes, selectors=[], layer=(), depth=0)
    except (RecursionError, ValueError):
        pass  # Brackets by the thousand, or a number too long for `int`: keep the rules before.
    return sheet


def inline_declarations(style: str) -> tuple[Declaration, ...]:
    try:
        return _declarations(_contents(style))
    except (RecursionError, ValueError):
        return ()


def _add_block(
    sheet: Sheet, nodes: list[Any], selectors: list[str], layer: Layer, depth: int
) -> None:
    if depth > MOST_NESTING:
        return
    if declarations := _declarations(nodes):
        for selector in selectors[: MOST_SELECTORS - len(sheet.rules)]:
            if rule := _rule(selector, layer, declarations):
                sheet.rules.append(rule)
    for node in nodes:
        if node.type == "qualified-rule":
            inner = _selectors(node.prelude, selectors)
            _add_block(sheet, _contents(node.content), inner, layer, depth + 1)
        elif node.type == "at-rule" and node.lower_at_keyword == "scope":
            roots = [f":where({call(root)[1]})" for root in split(_text(node.prelude), " ")[:1]]
            _add_block(sheet, _contents(node.content), roots, layer, depth + 1)
        elif node.type == "at-rule" and (inner_layer := _enter(sheet, node, layer)) is not None:
            _add_block(sheet, _contents(node.content), selectors, inner_layer, depth + 1)


def _enter(sheet: Sheet, node: Any, layer: Layer) -> Layer | None:
    """Take note of an at-rule. If the rules inside it apply, the layer that they are in."""
    prelude = _text(node.prelude)
    match node.lower_at_keyword.removeprefix("-webkit-"):
        case "import" if not sheet.rules:
            _add_import(sheet, node.prelude)
        case "layer":
            names = split(prelude, ",") or [f"unnamed {node.source_line}:{node.source_column}"]
            sheet.layers += [(*layer, *name.split(".", MOST_NESTING)) for name in names]
            return sheet.layers[-1]
        case "keyframes":
            for frame in _contents(node.content):
                if frame.type == "qualified-rule" and re.search("to|100%", _text(frame.prelude)):
                    sheet.last_frames[prelude.lower()] = _declarations(_contents(frame.content))
        case "media" if media_holds(prelude):
            return layer
        case "container" if media_holds(prelude[prelude.find("(") :]):
            return layer
        case "supports" if supports_holds(prelude):
            return layer
    return None


def _add_import(sheet: Sheet, prelude: list[Any]) -> None:
    target, *rest = [token for token in prelude if token.type != "whitespace"] or [None]
    if target and target.type == "function":
        target = next((token for token in target.arguments if token.type == "string"), None)
    if not target or target.type not in ("url", "string"):
        return
    parts = [_text([token]) for token in rest]
    layers = [call(part)[1] or target.value for part in parts if call(part)[0] == "layer"]
    media = [part for part in parts if call(part)[0] not in ("layer", "supports")]
    if media_holds(" ".join(media)):
        sheet.imports.append(Import(target.value, tuple(layers[:1])))


def _selectors(prelude: list[Any], parents: list[str]) -> list[str]:
    arms: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            arms.append([])
        else:
            arms[-1].append(token)
    selectors = [_text(arm) for arm in arms]
    # Chromium drops a whole list for one selector that only another browser knows.
    if any(re.match(r"[^(\[\\]*:-(?:moz|ms|o)-", selector) for selector in selectors):
        return []
    if parents:
        # Longer parents make selectors that are too long anyway.
        parent = parents[0] if len(parents) == 1 else f":is({','.join(parents[:LONGEST_SELECTOR])})"
        parent = parent[: LONGEST_SELECTOR + 1]
        selectors = [s.replace("&", parent, 4) if "&" in s else f"{parent} {s}" for s in selectors]
    return [selector[: LONGEST_SELECTOR + 1] for selector in selectors]


def _rule(selector: str, layer: Layer, declarations: tuple[Declaration, ...]) -> Rule | None:
    if len(selector) > LONGEST_SELECTOR or len(re.findall(_SCANS, selector, re.I)) > MOST_SCANS:
        return None
    if found := re.fullmatch(r"(.*[^ >+~:])::?(?:before|after)", selector):
        selector, declarations = found[1], _as_scenery(declarations)
    # None for the other pseudo-elements too, which style no text of the page.
    if not declarations or (weight := specificity(selector)) is None:
        return None
    outline, count = selector, 1
    while count:
        outline, count = re.subn(r'(?<!\\)(?:"[^"]*"|\([^()"]*\)|\[[^\[\]"]*\])', "", outline)
    compounds = re.findall(rf"(?:{_IDENTIFIER}|[^ >+~])+", outline) or ["*"]
    marks = [
        [sign + _unescaped(name) for sign, name in re.findall(f"([#.:]?)({_IDENTIFIER})", compound)]
        for compound in compounds
    ]
    needs = frozenset(mark for compound in marks for mark in compound if mark[0] in "#.")
    # "#" sorts before "." and both before a tag, so the rarest comes first.
    subject = min((mark for mark in marks[-1] if mark[0] != ":"), default="*")
    is_whole = not outline.endswith((" ", ">", "+", "~")) and "|" not in outline
    return Rule(selector, weight, subject if is_whole else "*", needs, layer, declarations)


def _as_scenery(declarations: tuple[Declaration, ...]) -> tuple[Declaration, ...]:
    """A `::before` or `::after` with a background may be what its element's text lies on."""
    paints = any(name.startswith("background") for name, _, _ in declarations)
    is_lifted = any(declaration[:2] == ("position", "absolute") for declaration in declarations)
    return (Declaration(SCENERY, "yes", important=False),) if paints and is_lifted else ()


def _unescaped(name: str) -> str:
    """In lower case too, as a page in quirks mode matches classes."""
    if "\\" in name:
        name = getattr(tinycss2.parse_one_component_value(f"x{name}"), "value", "x")[1:]
    return name.lower() or "*"


def _declarations(nodes: Iterable[Any]) -> tuple[Declaration, ...]:
    found = (
        Declaration(name, _text(node.value), node.important)
        for node in nodes
        if node.type == "declaration" and (name := canonical(node.name))
    )
    return tuple(map(_bounded, found))


def _bounded(declaration: Declaration) -> Declaration:
    """An honest value is only this long when it embeds a picture."""
    is_long = len(declaration.value) > LONGEST_VALUE
    return declaration._replace(value="url()") if is_long else declaration


def _contents(block: str | list[Any] | None) -> list[Any]:
    nodes: list[Any] = tinycss2.parse_blocks_contents(block or [], True, True)
    return nodes


def _text(tokens: list[Any]) -> str:
    """Without needless escapes, comments or white space."""
    return " ".join(tinycss2.serialize(tokens).replace("/**/", "").split())
