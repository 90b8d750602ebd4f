"""What a site is called, as hashes: enough to know it in an answer, and nothing to print."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile, islice

from audit.names import CONJUNCTIONS, LONGEST_NAME, Words, core_words, key_of, words_of
from audit.profile.gazetteer import place_key, rows_named
from audit.schema.record import Digest, Record, digest
from audit.site import (
    first_segment,
    host_key,
    host_of,
    registrable_domain,
    site_name,
    tenant_path,
    unicode_host,
)

MOST_OWN_NAMES = 8

_SEPARATOR = r"\s[-–—]\s|[|·•:(),–—]"
_SMALLEST_TOWN_IN_A_NAME = 15_000
_BEFORE_A_TOWN = frozenset({"of", "in", "de", "du", "d", "a", "au"})
# fmt: off
_EMPTY_ENDINGS = frozenset({
    "services", "service", "group", "groupe", "solutions", "app", "software", "online", "official",
    "uk", "usa", "france", "europe", "international", "son", "sons", "fils", "freres", "bros",
    "partners", "associates", "associes", "downtown", "uptown",
})
# fmt: on
_MOST_LABELS = 4
_SHORTEST_STEM = 3
_SHORTEST_AFFIX = 4
# What titles and templates say in place of a name.
# fmt: off
_NOBODY = frozenset({
    "home", "homepage", "page", "welcome", "index", "untitled", "my", "site", "website", "web",
    "blog", "shop", "store", "contact", "about", "us", "admin", "logo", "menu", "default",
    "wordpress", "wix", "squarespace", "shopify", "localhost", "accueil", "bienvenue", "mon",
    "boutique", "officiel", "official",
})
_FILLERS = _NOBODY | {
    "the", "a", "an", "in", "of", "to", "for", "near", "me", "your", "and", "best", "top", "local",
    "cheap", "emergency", "online", "service", "services", "company", "le", "la", "les", "l", "de",
    "du", "des", "d", "au", "aux", "en", "sur", "et", "votre", "meilleur", "pas", "cher", "urgence",
}
# A subdomain that is one of these, or a language's code, is a part of its domain's site.
_PARTS_OF_A_SITE = _NOBODY | {"app", "go", "info", "mobile", "new", "secure"}
# fmt: on


def listed_key(core: Sequence[str]) -> Digest:
    """For a name as an answer gives it, whole. Weaker names match only this."""
    return digest("listed " + "".join(core))


def scope_keys(url: str) -> tuple[Digest, ...]:
    """Hashes of each site that the URL may be a page of: a domain, a subdomain or a section."""
    owner = site_name(url)
    if tenant_path(url) or not registrable_domain(url):
        return (digest(owner),) if owner else ()
    labels = host_of(url).split(".")
    starts = range(len(labels) - owner.count("."))
    hosts = [".".join(labels[start:]) for start in starts[-_MOST_LABELS:]]
    return tuple(digest(host + path) for host in hosts for path in ("", f"/{first_segment(url)}"))


def parts_of(name: str) -> list[Words]:
    """Splits "Apex – Leeds (Headingley)" in three."""
    return [words for part in re.split(_SEPARATOR, name) if (words := words_of(part))]


def domain_words(url: str) -> Words:
    """What its owner chose to call a domain: "apex", "plumbing" for www.apex-plumbing.co.uk."""
    return words_of(unicode_host(registrable_domain(url) or "").partition(".")[0])


def forms_of(words: Sequence[str]) -> Iterator[Words]:
    """The name's core, then the same without each ending that people leave out."""
    rest = tuple(words)
    while core := core_words(rest):
        yield core
        rest = rest[: _start_of_ending(rest, core)]


def _start_of_ending(words: Words, core: Words) -> int:
    end = max(index for index, word in enumerate(words) if word == core[-1]) + 1
    if len(core) > 1 and core[-1] in _EMPTY_ENDINGS:
        return end - 1
    for start in range(max(end - 4, 1), end):
        if _is_town(words[start:end]):
            stem = start - 1 if words[start - 1] in _BEFORE_A_TOWN else start
            # "Apex Plumbing of Leeds" is Apex Plumbing, but "Taylor Jackson" is not Taylor.
            return stem if len(core_words(words[:stem])) > 1 else 0
    # "Apex Plumbing & Heating" is Apex Plumbing, but "Smith & Jones" is not Smith.
    if end > 3 and words[end - 2] in CONJUNCTIONS and len(core) > 2:
        return end - 2
    return 0


def _is_town(words: Words) -> bool:
    return any(
        is_own and row.population >= _SMALLEST_TOWN_IN_A_NAME
        for row, is_own in rows_named(place_key(" ".join(words)))
    )


class Identity(Record):
    # Each way to write its name, with the shortened ones.
    names: tuple[Digest, ...] = ()
    # Those that a branch's name may open with.
    full_names: tuple[Digest, ...] = ()
    # Where its pages are: see `scope_keys`.
    sites: tuple[Digest, ...] = ()
    # The `host_key` of each place that leads to its pages.
    domains: tuple[Digest, ...] = ()


def identity_of(
    typed_url: str,
    final_url: str,
    own_names: Iterable[str],
    generic_words: Collection[str] = (),
    *,
    via: Iterable[str] = (),
) -> Identity:
    """`generic_words` are those of its trade and town, which any rival may use as well.

    `via` is the redirects on the way. A source there leads to the site, but gives it no name.
    """
    trade_words = {word for phrase in generic_words for word in words_of(phrase)} - _FILLERS
    trade_words |= {"".join(words_of(phrase)) for phrase in generic_words} - _FILLERS - {""}
    generic = trade_words | _FILLERS
    urls = (typed_url, final_url)
    claimed = islice(dict.fromkeys(own_names), MOST_OWN_NAMES)
    names = {words for name in claimed for words in _names_in(name[:LONGEST_NAME], generic)}
    distinctive = {key_of(core_words(words)) for words in names if not generic.issuperset(words)}
    scopes = dict(_scope(url, distinctive) for url in urls)
    names |= {_unglued(words, generic) for words in scopes.values()}
    full = {key for words in names for key in _full_keys(words, generic, trade_words)}
    short = {key for words in names for key in _short_keys(words, generic, trade_words)}
    return Identity(
        names=tuple(sorted(full | short)),
        full_names=tuple(sorted(full)),
        sites=tuple(sorted(digest(scope) for scope in scopes if scope)),
        domains=tuple(sorted(set(map(host_key, (*urls, *via))))),
    )


def _scope(url: str, names: set[Digest]) -> tuple[str, Words]:
    """Where the site's pages are, and what that place is called.

    A group may give each of its businesses a subdomain or a section, and they are not one site.
    """
    owner, words = site_name(url), domain_words(url)
    if tenant_path(url):
        return owner, words_of(owner.rpartition("/")[2])
    if not registrable_domain(url) or key_of(core_words(words)) in names:
        return owner, words
    labels = host_of(url).removesuffix(owner).split(".")
    if chosen := list(dropwhile(_is_part_of_a_site, labels)):
        owner, words = ".".join(chosen) + owner, words_of(unicode_host(chosen[0]))
    section = first_segment(url)
    if section and key_of(core_words(words_of(section))) in names:
        return f"{owner}/{section}", words_of(section)
    return owner, words


def _is_part_of_a_site(label: str) -> bool:
    return label in _PARTS_OF_A_SITE or bool(re.fullmatch(r"www\d?|.{0,2}|..-..", label))


def _names_in(claimed: str, generic: set[str]) -> list[Words]:
    """A name may be a whole title, such as "Home | Apex | Fast and friendly"."""
    distinctive = [part for part in parts_of(claimed) if not generic.issuperset(part)]
    return [words_of(claimed), *distinctive[:1]]


def _full_keys(words: Words, generic: set[str], trade_words: set[str]) -> Iterator[Digest]:
    """The name, alone and with a word of its trade."""
    if generic.issuperset(core := core_words(words)):
        return
    yield key_of(core)
    for word in trade_words:
        yield key_of((*core, word))
        yield key_of(core_words((word, *words)))
        yield key_of((word, *core))


def _short_keys(words: Words, generic: set[str], trade_words: set[str]) -> Iterator[Digest]:
    if generic.issuperset(core := core_words(words)):
        # A firm can be called Leeds Plumbers, but only a list of firms tells it from the phrase.
        if len(core) > 1 and _NOBODY.isdisjoint(core):
            yield listed_key(core)
        return
    for form in (*forms_of(words), *_without_trade_words(core, trade_words)):
        if not generic.issuperset(form):
            # One word left of "Reliable Plumbing" could open any sentence.
            yield key_of(form) if len(form) > 1 else listed_key(form)


def _without_trade_words(core: Words, trade_words: set[str]) -> Iterator[Words]:
    """Gives "Dupont" and "Dupont Plomberie" for "Plomberie Dupont"."""
    if len(core) > 1 and core[0] in trade_words:
        yield core_words(core[1:])
        yield (*core[1:], core[0])
    while len(core) > 1 and core[-1] in trade_words:
        yield (core[-1], *core[:-1])
        core = core[:-1]
        yield core


def _unglued(words: Words, generic: set[str]) -> Words:
    """Puts back the spaces that a domain leaves out, as far as generic words show them."""
    if len(words) != 1:
        return words
    affixes = sorted(generic, key=lambda word: (-len(word), word))
    if pieces := _spelt_with(words[0], affixes):
        return pieces
    stem = words[0]
    endings: list[str] = []
    while ending := next((each for each in affixes if _ends_in(stem, each)), None):
        stem, endings = stem.removesuffix(ending), [ending, *endings]
    opening = next((each for each in affixes if _ends_in(stem[::-1], each[::-1])), "")
    return tuple(filter(None, (opening, stem.removeprefix(opening), *endings)))


def _ends_in(label: str, word: str) -> bool:
    long_enough = len(word) >= _SHORTEST_AFFIX and len(label) - len(word) >= _SHORTEST_STEM
    return long_enough and label.endswith(word)


def _spelt_with(label: str, words: list[str]) -> Words | None:
    """The label as a row of these words and nothing else, if it is one."""
    spelt: dict[int, Words] = {0: ()}
    for at in range(len(label)):
        for word in words if at in spelt else ():
            if len(word) > 1 and label.startswith(word, at):
                spelt.setdefault(at + len(word), (*spelt[at], word))
    return spelt.get(len(label))
