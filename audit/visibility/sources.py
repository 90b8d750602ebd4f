"""The URLs that an assistant cites: made safe to keep, and placed on a closed list of platforms."""

import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote, urlsplit

from audit.datafiles import table
from audit.schema.visibility import Citation, SourceKind
from audit.site import ascii_host, host_of

LONGEST_URL = 2000
# Shorteners, redirectors and copies, whose URL does not say whose page it is.
_HIDING = (
    r"(?:^|\.)(?:amp\.dev|ampproject\.org|archive\.(?:is|ph|today)|bit\.ly|buff\.ly|cutt\.ly"
    r"|is\.gd|lnkd\.in|ow\.ly|rb\.gy|rebrand\.ly|t\.co|t\.ly|tinyurl\.com|translate\.goog"
    r"|vertexaisearch\.cloud\.google\.com)$"
)


def tidied(url: str) -> str | None:
    """A plain web address with no tracking parameters, or None if it cannot be made one."""
    try:
        parts = urlsplit(url.strip())
        name, colon, port = parts.netloc.partition(":")
        name = name if name.isascii() else ascii_host(name)
        host = name + colon + port
        kept = (pair for pair in parts.query.split("&") if not pair.lower().startswith("utm_"))
        bare = parts._replace(netloc=host, query="&".join(kept), fragment="").geturl()
        tidy = quote(bare, safe="%/:?&=@[]!$()*+,;~")
    except ValueError:
        return None
    # Browsers and parsers disagree about where the host is when a user name comes before it.
    plain = parts.scheme in ("http", "https") and name and "@" not in host
    return tidy if plain and len(tidy) <= LONGEST_URL else None


def hides_its_source(url: str) -> bool:
    return bool(re.search(_HIDING, host_of(url)))


@dataclass(frozen=True, slots=True)
class _Platforms:
    names: dict[str, str]
    kinds: dict[str, str]
    by_url: dict[str, Citation]


def platform_name(key: str) -> str | None:
    """None for a platform that has left the list since the report was made."""
    return _platforms().names.get(key)


def platform_kind(key: str) -> str:
    return _platforms().kinds[key]


def citation_of(url: str) -> Citation:
    parts = urlsplit(url)
    labels = (parts.hostname or "").rstrip(".").split(".")
    section = parts.path.removeprefix("/").partition("/")[0]
    known = _platforms().by_url
    for start in range(len(labels)):
        domain = ".".join(labels[start:])
        if citation := known.get(f"{domain}/{section}") or known.get(domain):
            return citation
    return Citation(kind=SourceKind.OTHER)


@cache
def _platforms() -> _Platforms:
    listed = table("source_platforms")
    official = Citation(kind=SourceKind.OFFICIAL)
    platforms = _Platforms({}, {}, dict.fromkeys(listed["official_domains"], official))
    for kind, entries in listed["platforms"].items():
        for key, entry in entries.items():
            platforms.names[key], platforms.kinds[key] = entry["name"], kind
            platforms.by_url.update(dict.fromkeys(entry["at"], Citation(kind=kind, platform=key)))
    return platforms
