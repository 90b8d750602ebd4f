"""What a page tells search engines about itself, read as Google and Bing read it."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime
from email.utils import parsedate
from urllib.parse import unquote

from audit.languages import is_valid_hreflang
from audit.measure.html import Document, resolve
from audit.schema.page_facts import Alternate, PageFacts
from audit.schema.site import Canonical

MOST_ALTERNATES = 300

_RULES_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
# Google ignores these links in the body. A tracking pixel in <noscript> ends the head early for
# us, but not for Google, which runs scripts.
_HEAD_LINK = ":is(head, head:has(> noscript:last-child) + body) > link[href]"
# Google takes a canonical with any of these for an alternate version.
_UNQUALIFIED = ":not([hreflang], [lang], [media], [type])"
_REFRESH_TAG = "meta[http-equiv=refresh i]:not(noscript *)"
_REFRESH = re.compile(
    r"\s*+[\d.]++(?![^\s;,])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(?P<target>.*)",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)


def record_directives(
    page: PageFacts, document: Document, base: str, headers: Mapping[str, str]
) -> None:
    in_tags, in_header = _addressed_to("googlebot", document, headers)
    for_bing = _rules(",".join(_addressed_to("bingbot", document, headers)))
    page.noindex_for_bing = not for_bing.isdisjoint(("noindex", "none"))
    # With both, Bing goes by the milder "nocache".
    page.noarchive = "noarchive" in for_bing and "nocache" not in for_bing
    page.noindex_tag, page.noindex_header = map(_forbids_indexing, (in_tags, in_header))
    page.snippet_limit = min(_snippet_limits(_rules(f"{in_tags},{in_header}")), default=None)

    own_url = resolve(page.url, page.url) or page.url
    _record_canonical(page, own_url, _canonicals(document, base, page.url, headers))
    page.alternates = tuple(
        Alternate(
            url,
            is_valid_hreflang(link.attr("hreflang") or ""),
            (link.attr("href") or "").strip().lower().startswith(("http://", "https://")),
        )
        for link in document.select("link[hreflang][rel~=alternate i]")[:MOST_ALTERNATES]
        if (url := resolve(link.attr("href") or "", base))
    )
    page.refresh_url = _refresh_target(document, base, own_url)


def _addressed_to(crawler: str, document: Document, headers: Mapping[str, str]) -> tuple[str, str]:
    """The rules in the tags, and those in the header."""
    tags = document.select(f"meta[name=robots i], meta[name={crawler} i]")
    lines = headers.get("x-robots-tag", "").lower().split("\n")
    return (
        ",".join(tag.attr("content") or "" for tag in tags).lower(),
        ",".join(rule for line in lines for rule in _header_rules(crawler, line)),
    )


def _rules(text: str) -> set[str]:
    joined = ":".join(part.strip() for part in text.split(":"))
    return set(re.split(r"[\s,;]+", joined))


def _forbids_indexing(text: str) -> bool:
    return not _rules(text).isdisjoint(("noindex", "none")) or _has_expired(text)


def _has_expired(text: str) -> bool:
    """Google drops a page after its `unavailable_after` date, and ignores one it cannot read."""
    written = text.partition("unavailable_after")[2].lstrip(": ")[:60]
    last_day = _day(written) if written else None
    return last_day is not None and last_day < datetime.now(UTC).date()


def _day(written: str) -> date | None:
    """From ISO 8601, RFC 822 or RFC 850."""
    spelt = re.match(r"(?:[a-z]+,? *)?(\d\d?)[ -]([a-z]+)[ -](\d{2,4})", written)
    parts = parsedate(" ".join([*spelt.groups(), "00:00"])) if spelt else None
    try:
        return date(*parts[:3]) if parts else date.fromisoformat(written[:10])
    except ValueError:
        return None


def _header_rules(crawler: str, header: str) -> Iterator[str]:
    """In "otherbot: noindex, nofollow", both rules are for that bot alone."""
    applies = True
    for rule in header.split(","):
        agent = re.match(r"\s*([a-z*][\w-]*)\s*:", rule)
        if agent and agent[1] not in _RULES_WITH_A_VALUE:
            applies = agent[1] in (crawler, "*")
            rule = rule[agent.end() :]
        if applies:
            yield rule


def _snippet_limits(rules: set[str]) -> Iterator[int]:
    for rule in rules:
        if rule == "nosnippet":
            yield 0
        elif limit := re.fullmatch(r"max-snippet:([0-9]{1,9})", rule):
            yield int(limit[1])


def _canonicals(
    document: Document, base: str, url: str, headers: Mapping[str, str]
) -> Iterator[str | None]:
    for link in document.select(f"{_HEAD_LINK}[rel~=canonical i]{_UNQUALIFIED}"):
        if href := (link.attr("href") or "").strip():
            yield resolve(href, base)
    for href, parameters in re.findall(r"<([^<>]*)>([^<]*)", headers.get("link", "")):
        relation = re.search(r"""\brel ?= ?(?:"([^"]*)|'?(\w+))""", parameters.lower())
        if relation and "canonical" in (relation[1] or relation[2] or "").split():
            yield resolve(href, url)


def _record_canonical(page: PageFacts, own_url: str, found: Iterator[str | None]) -> None:
    targets = {unquote(url): url for url in found if url}
    if len(targets) > 1:
        page.canonical = Canonical.CONFLICTING
    elif targets:
        page.canonical = Canonical.SELF if unquote(own_url) in targets else Canonical.OTHER
        [page.canonical_url] = targets.values()


def _refresh_target(document: Document, base: str, own_url: str) -> str | None:
    # Not turbohtml's `meta_refresh`, which raises on a bad host and uses its unsafe resolver.
    contents = (tag.attr("content") or "" for tag in document.select(_REFRESH_TAG))
    refresh = next(filter(None, map(_REFRESH.match, contents)), None)
    written = refresh["target"] if refresh else ""
    if written.startswith(("'", '"')):
        written = written[1:].partition(written[0])[0]
    target = resolve(written, base) if written else None
    return None if target in (own_url, base) else target
