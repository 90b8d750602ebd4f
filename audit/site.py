"""The one answer to "is this the same site?". It takes any URL, however it is spelt.

| Key | Equal for | Used for |
|---|---|---|
| `start_key` | One start page, whatever its scheme, "www." or last slash | Reuse and history |
| `owner_key` | Every page and subdomain of one owner | Citations, quarantine and erasure |
| `host_key` | Every tenant of a host such as facebook.com | Limits, and who may write a page |
"""

import re
from contextlib import suppress
from functools import cache
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

import idna
from publicsuffixlist import PublicSuffixList

from audit.schema.record import Digest, digest

# These give each customer a subdomain, and the Public Suffix List does not say so.
# fmt: off
_SUBDOMAIN_HOSTS = frozenset({
    "bandcamp.com", "beehiiv.com", "bigcartel.com", "business.site", "canalblog.com",
    "company.site", "e-monsite.com", "eatbu.com", "free.fr", "ghost.io", "godaddysites.com",
    "gumroad.com", "hashnode.dev", "home.blog", "hostingersite.com", "itch.io", "jimdo.com",
    "jimdofree.com", "jimdosite.com", "livejournal.com", "mailchimpsites.com", "medium.com",
    "mypixieset.com", "myportfolio.com", "mystrikingly.com", "neocities.org", "odoo.com",
    "over-blog.com", "over-blog.fr", "site-solocal.com", "site123.me", "sitew.fr", "smugmug.com",
    "squarespace.com", "substack.com", "sumupstore.com", "tilda.ws", "tumblr.com", "ueniweb.com",
    "webador.com", "webador.fr", "webnode.fr", "webnode.page", "weebly.com", "weeblysite.com",
    "wifeo.com", "wordpress.com", "wpcomstaging.com", "zohosites.com",
})
# fmt: on
# Hosts whose tenants differ by path alone. An entry covers its subdomains; `*` is any ending.
_SHARED_HOSTS = (
    r"(?:^|\.)(?:about\.me|beacons\.ai|behance\.net|bio\.link|bit\.ly|booking\.com|booksy\.com"
    r"|bsky\.app|calendly\.com|doctolib\.*|ebay\.*|editorx\.io|etsy\.com|facebook\.com|fb\.com"
    r"|fresha\.com|g\.page|github\.com|gitlab\.com|goo\.gl|helloasso\.com|houzz\.*|instagram\.com"
    r"|linkedin\.com|linktr\.ee|medium\.com|notion\.so|pagesjaunes\.fr|patreon\.com|pinterest\.*"
    r"|planity\.com|reddit\.com|sites\.google\.com|substack\.com|t\.me|taplink\.cc|threads\.*"
    r"|tiktok\.com|tripadvisor\.*|tumblr\.com|twitter\.com|vimeo\.com|vk\.com|wa\.me|wixsite\.com"
    r"|wixstudio\.com|wixstudio\.io|x\.com|yelp\.*|youtube\.com)$"
).replace("*", r"(?:com?\.)?[a-z]+")
# The tenant is the first segment of the path, after any that only say what kind of tenant it is.
_TENANT = (
    r"/(?:(?:pages|people|a|hotel|associations)/[^/]+/"
    r"|(?:view|site|company|in|school|biz|shop|str|usr|user|channel|c|p|r|u|pros|profile|groups)/)?"
    r"[^/]+"
)
# These directories put the trade and the town before the business.
_WHOLE_PATH = ("booksy.", "doctolib.", "fresha.", "houzz.")


def start_key(url: str) -> Digest:
    parts = _split(url)
    place = parts.netloc.lower().removeprefix("www.") + parts.path.rstrip("/")
    return digest(f"{place}?{parts.query}")


def owner_key(url: str) -> Digest:
    return digest(site_name(url))


def host_key(url: str) -> Digest:
    return digest(registrable_domain(url) or host_of(url))


def keys_of(url: str) -> set[Digest]:
    """Its owner's and its host's, since a shared host stands for all its tenants."""
    return {owner_key(url), host_key(url)}


def site_name(url: str) -> str:
    """Such as "example.co.uk", or "facebook.com/apex" for a tenant. Empty if it has no host."""
    return (registrable_domain(url) or _host_and_port(url)) + tenant_path(url)


def registrable_domain(url: str) -> str | None:
    """What somebody registered or rents, in ASCII. None for an IP address or a single label."""
    host = host_of(url)
    # No top-level domain starts with a digit, and every spelling of an IPv4 address ends so.
    if not re.fullmatch(r"(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]*", host):
        return None
    domain: str | None = _rented_subdomain(host) or _suffixes().privatesuffix(host)
    return domain


def host_of(url: str) -> str:
    return ascii_host(_split(url).hostname or "")


def ascii_host(host: str) -> str:
    """As a browser spells it for DNS, or empty if a browser would refuse it."""
    if not (host := unquote(host).lower()).isascii():
        try:
            # Python's own codec is the 2003 standard, which sends "straße.de" to another site.
            host = idna.encode(host, uts46=True).decode()
        except UnicodeError:
            return ""
    return host.rstrip(".")


def unicode_host(host: str) -> str:
    """As people write it: "café.fr" for "xn--caf-dma.fr"."""
    labels = host.split(".")
    for at, label in enumerate(labels):
        if label.startswith("xn--"):
            with suppress(UnicodeError):
                decoded = label[4:].encode().decode("punycode")
                labels[at] = decoded if decoded.isprintable() else label
    return ".".join(labels)


def tenant_path(url: str) -> str:
    """The part of the path that says whose site it is, on a host that many share."""
    parts, host = _split(url), host_of(url)
    path = re.sub("/+", "/", unquote(parts.path)).lower()
    is_shared = re.search(_SHARED_HOSTS, host) and not _rented_subdomain(host)
    if not (path.startswith("/~") or (is_shared and path.strip("/"))):
        return ""
    if path == "/profile.php":
        return "/" + parse_qs(parts.query).get("id", [""])[0]
    if any(name in host for name in _WHOLE_PATH):
        return path.rstrip("/")
    found = re.match(_TENANT, path)
    return found[0] if found else ""


def first_segment(url: str) -> str:
    """Such as "menu" for example.com/Menu/lunch."""
    return unquote(_split(url).path).lower().strip("/").partition("/")[0]


def is_top_level_domain(label: str) -> bool:
    return _suffixes().publicsuffix(f"name.{label}", accept_unknown=False) is not None


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def _split(url: str) -> SplitResult:
    # Browsers read a backslash as a slash, and people leave the scheme out.
    url = url.strip().replace("\\", "/")
    try:
        return urlsplit(url if re.match(r"(?:[A-Za-z]+:)?//", url) else f"//{url}")
    except ValueError:
        return urlsplit("")


def _host_and_port(url: str) -> str:
    """With no domain to tell them apart, the sites of one machine differ by their port."""
    host = host_of(url)
    with suppress(ValueError):
        if host and (port := _split(url).port) not in (None, 80, 443):
            return f"{host}:{port}"
    return host


def _rented_subdomain(host: str) -> str | None:
    tenant, _, parent = (domain := ".".join(host.split(".")[-3:])).partition(".")
    return domain if parent in _SUBDOMAIN_HOSTS and tenant != "www" else None
