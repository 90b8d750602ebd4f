"""Reads a page's structured data: what it says, and what it leaves out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Any, NoReturn

from audit.languages import country_of
from audit.measure.contact import phone_keys
from audit.measure.html import Document, resolve
from audit.measure.schema_types import is_a, is_misspelt, known_types
from audit.schema.page_facts import MarkupFacts, PageFacts

# Blocks beyond this many characters in all are left unread.
MOST_CHARACTERS = 1_000_000
LONGEST_VALUE = 200


# Each need is met by any one of its properties.
Needs = tuple[tuple[str, ...], ...]
BUSINESS_NEEDS: Needs = (("name",), ("address", "areaServed"), ("telephone", "contactPoint"))
PRODUCT_NEEDS: Needs = (("name",), ("offers", "review", "aggregateRating", "hasVariant"))
ARTICLE_NEEDS: Needs = (("headline", "name"), ("datePublished", "dateModified"), ("author",))

# A reference to an @id that the page does not define gives none of these.
_MUST_BE_DEFINED = ("author", "address", "offers", "contactPoint")

# In any other role, such as brand or itemReviewed, an organisation is somebody else.
_OWN_ROLES = (None, "publisher", "provider", "mainEntity", "about", "worksFor")


@dataclass(slots=True)
class Item:
    properties: dict[str, Any]
    types: list[str]
    # The property whose value it is; None at the top of a block or of its graph.
    role: str | None

    def is_a(self, ancestor: str) -> bool:
        return any(is_a(name, ancestor) for name in self.types)

    def has(self, *names: str) -> bool:
        return any(map(self.properties.get, names))

    def texts(self, name: str) -> list[str]:
        values = (_plain(value) for value in _as_list(self.properties.get(name))[:20])
        return [unescape(v[:LONGEST_VALUE]).strip() for v in values if isinstance(v, str) and v]


@dataclass(slots=True)
class JsonLd:
    blocks: int = 0
    invalid: int = 0
    items: list[Item] = field(default_factory=list)


def read_json_ld(document: Document, base: str) -> JsonLd:
    found = JsonLd()
    room = MOST_CHARACTERS
    for script in document.select("script[type*='application/ld+json' i]:not(script *)"):
        source = script.text.strip()
        if not source or (room := room - len(source)) < 0:
            continue
        found.blocks += 1
        try:
            # Search engines forgive a raw line break in a string.
            block = json.loads(_unwrapped(source), strict=False, parse_constant=_refuse)
            found.items += _items(block)
        except (ValueError, RecursionError):
            found.invalid += 1
    _join_by_id(found.items, base)
    found.items = [item for item in found.items if item.types]
    return found


def type_name(written: str) -> str:
    """The name in "https://schema.org/Store" or "schema:Store"."""
    return written.strip().rpartition("schema.org/")[2].removeprefix("schema:").rstrip("/")


def _unwrapped(source: str) -> str:
    """Without the comment or CDATA markers that old templates put around scripts."""
    source = source.lstrip("\ufeff/*<!- \t\r\n").removeprefix("[CDATA[").lstrip("*/ \t\r\n")
    source = source.rstrip("*/ \t\r\n").removesuffix("-->").removesuffix("]]>")
    return source.rstrip("/* \t\r\n")


def _refuse(_: str) -> NoReturn:
    """Python reads NaN and Infinity, which are not JSON."""
    raise ValueError


def _is_another_vocabulary(node: dict[str, Any]) -> bool:
    context = node.get("@context")
    return isinstance(context, str) and "schema.org" not in context.lower()


def _items(block: Any) -> Iterator[Item]:
    waiting: list[tuple[Any, str | None]] = [(block, None)]
    while waiting:
        value, role = waiting.pop()
        if isinstance(value, list):
            waiting += [(each, role) for each in reversed(value) if each]
        elif isinstance(value, dict) and not _is_another_vocabulary(value):
            names = [name for name in _as_list(value.get("@type"))[:10] if isinstance(name, str)]
            if names or "@id" in value:
                yield Item(value, list(map(type_name, names)), role)
            waiting += [
                (inner, role if key == "@graph" else key)
                for key, inner in reversed(value.items())
                if isinstance(inner, dict | list) and key != "@context"
            ]


def _join_by_id(items: list[Item], base: str) -> None:
    """Plugins describe one thing in several places, and refer to it, by one @id."""
    merged: dict[str, dict[str, Any]] = {}
    for item in items:
        if key := _id_of(item.properties, base):
            merged.setdefault(key, {}).update(item.properties)
            item.properties = merged[key]
    for properties in {id(item.properties): item.properties for item in items}.values():
        for name in _MUST_BE_DEFINED:
            values = _as_list(properties.get(name))
            named = (merged.get(_id_of(value, base), value) for value in values)
            if name in properties:
                properties[name] = [each for each in named if each and not _is_reference(each)]


def _id_of(node: Any, base: str) -> str:
    key = node.get("@id") if isinstance(node, dict) else None
    if not isinstance(key, str):
        return ""
    address, _, fragment = key.partition("#")
    return f"{resolve(address, base) or address}#{fragment}"


def _is_reference(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() <= {"@id", "@type"}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plain(value: Any) -> Any:
    return value.get("@value", value.get("name")) if isinstance(value, dict) else value


def own_organisations(json_ld: JsonLd) -> list[Item]:
    own = (item for item in json_ld.items if item.role in _OWN_ROLES)
    return [item for item in own if item.is_a("Organization")][:10]


def subjects(json_ld: JsonLd, ancestor: str) -> list[Item]:
    """The items that the page is about, rather than those that it lists or mentions."""
    return [i for i in json_ld.items if i.role in (None, "mainEntity") and i.is_a(ancestor)]


def record_markup(page: PageFacts, document: Document, json_ld: JsonLd) -> None:
    in_attributes = _types_in_attributes(document)
    written = in_attributes.union(*(item.types for item in json_ld.items))
    page.schema_types = tuple(sorted(written & known_types()))
    page.invalid_json_ld = json_ld.invalid

    organisations = own_organisations(json_ld)
    businesses = [item for item in organisations if item.is_a("LocalBusiness")]
    page.markup = MarkupFacts(
        blocks=json_ld.blocks,
        misspelt_types=sum(map(is_misspelt, written)),
        # A sole trader or an author may rightly describe a person instead.
        organisation=bool(organisations or subjects(json_ld, "Person"))
        or any(is_a(name, "Organization") for name in in_attributes),
        local_business=any(item.has("address", "telephone", "geo") for item in businesses)
        or any(is_a(name, "LocalBusiness") for name in in_attributes),
        breadcrumbs="BreadcrumbList" in written,
        business_gaps=_gaps(organisations, BUSINESS_NEEDS) if businesses else None,
        product_gaps=_gaps(subjects(json_ld, "Product"), PRODUCT_NEEDS),
        article_gaps=_gaps(subjects(json_ld, "Article"), ARTICLE_NEEDS),
        business_phones=phone_keys(text for b in businesses for text in b.texts("telephone")),
        rates_itself=any(item.has("aggregateRating", "review") for item in organisations),
        same_as=sum(len(item.texts("sameAs")) for item in organisations),
    )
    if organisations:
        _record_place(page, json_ld)


def _types_in_attributes(document: Document) -> set[str]:
    """Microdata and RDFa."""
    elements = document.select("[itemtype*='schema.org'], [typeof]")
    written = {element.attr("itemtype") or element.attr("typeof") or "" for element in elements}
    return {type_name(name) for names in written for name in names.split()}


def _gaps(items: list[Item], needs: Needs) -> int | None:
    """A theme and a plugin may each describe a part of the same thing."""
    return sum(not any(item.has(*need) for item in items) for need in needs) if items else None


def _record_place(page: PageFacts, json_ld: JsonLd) -> None:
    if address := next((item for item in json_ld.items if item.has("addressLocality")), None):
        page.locality = next(iter(address.texts("addressLocality")), None)
        areas = (*address.texts("addressRegion"), *address.texts("postalCode"))
        page.postal_area = " ".join(areas)[:100] or None
        countries = filter(None, map(country_of, address.texts("addressCountry")))
        page.country = next(countries, page.country)
    elif served := _town_served(json_ld):
        page.locality = served


def _town_served(json_ld: JsonLd) -> str | None:
    """The first city in `areaServed`, or else its only area."""
    places = [item for item in json_ld.items if item.role == "areaServed"]
    cities = (name for item in places if "City" in item.types for name in item.texts("name"))
    written = [name for item in json_ld.items for name in item.texts("areaServed")]
    names = {*written, *(name for item in places for name in item.texts("name"))}
    return next(cities, names.pop() if len(names) == 1 else None)
