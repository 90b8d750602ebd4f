"""One spelling for each address, and which addresses belong to a site."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urljoin, urlsplit

from audit.site import ascii_host

LONGEST_URL = 2000
WEB_PORTS = {"http": 80, "https": 443}

_TRACKING = re.compile(
    r"(?:utm(?:_\w+)?|[gd]clid|[gw]braid|gad_\w+|fbclid|msclkid|ttclid|yclid|igshid|srsltid"
    r"|mc_[ce]id|_g[al]|_hs(?:enc|mi)|phpsessid|jsessionid)(?:=|$)",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid)=[^/;]*", re.IGNORECASE)
# Nearly every link, and several times quicker to recognise than to take apart.
_ALREADY_NORMAL = re.compile(
    r"https?://[a-z0-9.-]*[a-z0-9](?::(?:[1-5]\d|[1-9])\d{3})?/[\w/.~+,=@:-]*", re.ASCII
)
# Decoding a host's escapes must not change where its end is.
_NOT_IN_A_HOST = re.compile(r"[\0-\x20/\\?#@:%\[\]]")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_INDEX_FILE = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$")


def normalise(url: str, *, keep_tracking: bool = False) -> str | None:
    """In ASCII, without fragment, default port or tracking. None if it is no web address."""
    if len(url) > LONGEST_URL:
        return None
    if _ALREADY_NORMAL.fullmatch(url):
        return url
    try:
        parts = urlsplit(url)
        host, port = ascii_host(parts.hostname or ""), parts.port
        path, query = _escaped(parts.path), _escaped(parts.query)
    except ValueError:
        return None
    if parts.scheme not in WEB_PORTS or not host or "@" in parts.netloc:
        return None
    if parts.netloc.startswith("["):
        host = f"[{host}]"
    elif _NOT_IN_A_HOST.search(host):
        return None
    if port not in (None, WEB_PORTS[parts.scheme]):
        host = f"{host}:{port}"
    if not keep_tracking:
        path = _SESSION_IN_PATH.sub("", path)
    if query and not keep_tracking:
        query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    # A robots.txt rule can tell "/a?" from "/a".
    mark = "?" if query or (keep_tracking and "?" in url.partition("#")[0]) else ""
    spelt = f"{parts.scheme}://{host}{path or '/'}{mark}{query}"
    return spelt if len(spelt) <= LONGEST_URL else None


def resolve(base: str, reference: str, *, keep_tracking: bool = False) -> str | None:
    try:
        return normalise(urljoin(base, reference), keep_tracking=keep_tracking)
    except ValueError:
        return None


def split(url: str) -> tuple[str, str, str]:
    """The scheme, the host with its port, and the rest, of a normalised address."""
    scheme, _, authority, rest = url.split("/", 3)
    return scheme[:-1], authority, f"/{rest}"


def origin(url: str) -> str:
    scheme, authority, _ = split(url)
    return f"{scheme}://{authority}"


def bare_host(url: str) -> str:
    return split(url)[1].removeprefix("www.")


def has_public_name(url: str) -> bool:
    """False for a copy on someone's machine or network, where HTTPS and "www." mean nothing."""
    name, _, ending = split(url)[1].rpartition(".")
    return bool(name) and ending[:1].isalpha() and ":" not in ending and ending != "localhost"


def with_other_scheme(url: str) -> str:
    scheme, authority, rest = split(url)
    return f"{'http' if scheme == 'https' else 'https'}://{authority}{rest}"


def with_other_host(url: str) -> str:
    """With "www." added or removed."""
    scheme, authority, rest = split(url)
    other = bare_host(url) if authority.startswith("www.") else f"www.{authority}"
    return f"{scheme}://{other}{rest}"


def look_alike(url: str) -> str:
    """Equal for addresses that differ only by scheme, "www.", case, slash, index file or query."""
    path = split(url)[2].partition("?")[0].lower()
    return bare_host(url) + _INDEX_FILE.sub("", path).rstrip("/")


@dataclass(frozen=True, slots=True)
class Scope:
    """A site: a host, with or without "www.", from one folder down."""

    host: str
    folder: str = "/"

    @classmethod
    def of(cls, typed: str, start: str, links: Iterable[str]) -> "Scope":
        """The deepest typed folder that holds most of the start page's links to its host."""
        whole = cls(bare_host(start))
        steps = [step for step in split(typed)[2].partition("?")[0].split("/") if step]
        if not steps:
            return whole
        inside = [url for url in map(normalise, links) if url and whole.holds(url)]
        for depth in range(len(steps), 0, -1):
            part = cls(whole.host, f"/{'/'.join(steps[:depth])}/")
            if part.holds(start) and 2 * sum(map(part.holds, inside)) > len(inside):
                return part
        return whole

    def holds(self, url: str) -> bool:
        _, authority, rest = split(url)
        return authority.removeprefix("www.") == self.host and f"{rest}/".startswith(self.folder)


def _escaped(text: str) -> str:
    escaped = quote(text, safe="%/?:@!$&'()*+,;=")
    return _ESCAPE.sub(lambda escape: escape[0].upper(), escaped) if "%" in escaped else escaped
