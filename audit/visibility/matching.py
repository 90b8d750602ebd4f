"""Decides whether a business in an answer is the audited one.

A name becomes hashes that do not depend on any site, so that they can be cached and compared with
the next site of the same trade.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from audit.names import LONGEST_NAME, Words, core_words, fingerprint, key_of, words_of
from audit.schema.record import Digest
from audit.schema.visibility import ObservedName, SourceKind, Stance
from audit.site import host_key, owner_key, registrable_domain
from audit.visibility.answer_text import domains_in, url_of
from audit.visibility.identity import (
    Identity,
    domain_words,
    forms_of,
    listed_key,
    parts_of,
    scope_keys,
)
from audit.visibility.sources import citation_of, hides_its_source

_LONGEST_RUN = 8
# After a name, these make another firm and not a branch: "Apex Plumbing Supplies".
# fmt: off
_OTHER_TRADES = frozenset({
    "supplies", "supply", "wholesale", "merchants", "academy", "school", "training",
    "fournitures", "grossiste", "ecole", "formation",
})
# fmt: on


def observed_name(name: str, stance: Stance, link: str | None, source: int | None) -> ObservedName:
    """Without its text, which the gate has yet to admit."""
    core = core_words(words_of(name))
    openings = (core[:end] for end in range(2, len(core)) if _OTHER_TRADES.isdisjoint(core[end:]))
    return ObservedName(
        key=fingerprint(name),
        stance=stance,
        aliases=tuple(sorted(aliases_of(name))),
        openings=tuple(map(key_of, openings)),
        link=scope_keys(link) if link else (),
        link_bears_name=bool(link and _bears(link, core)),
        source=source,
    )


def own_source(name: str, links: Mapping[str, str | None], cited: Sequence[str]) -> int | None:
    """Which cited source is this business's own site. `links` has each name of the answer."""
    owners = {each: owner_key(link) for each, link in links.items() if link}
    unshared = owners.get(name) if list(owners.values()).count(owners.get(name, "")) == 1 else None
    for at, url in enumerate(cited):
        is_its_own = owner_key(url) == unshared or fingerprint(name) == _domain_key(url)
        if is_its_own and citation_of(url).kind is SourceKind.OTHER and not hides_its_source(url):
            return at
    return None


def aliases_of(name: str) -> frozenset[Digest]:
    """The hashes of a name and of its shorter forms."""
    if url_of(name):
        return frozenset([fingerprint(name)])
    return frozenset(
        key
        for words in _readings(name)
        for key in (listed_key(core_words(words)), *map(key_of, forms_of(words)))
    )


def is_own_name(identity: Identity, name: ObservedName, listed: Sequence[ObservedName]) -> bool:
    """By its name, by its link, or as a branch. `listed` is every business of that answer."""
    if not set(identity.names).isdisjoint(name.aliases):
        return True
    is_branch = not set(identity.full_names).isdisjoint(name.openings)
    if _is_own_scope(identity, name.link):
        # Every entry of a directory links to the directory.
        linked = sum(_is_own_scope(identity, each.link) for each in listed)
        return linked == 1 or is_branch or name.link_bears_name
    # With a domain of its own, "Apex Plumbing Direct" is no branch of Apex Plumbing.
    return is_branch and not name.link_bears_name


def is_own_url(identity: Identity, url: str) -> bool:
    return _is_own_scope(identity, scope_keys(url))


def may_be_the_site(identity: Identity, url: str) -> bool:
    """Whether the site may have written what is at this URL.

    Its whole domain counts, since a site at example.com/~anna may run the host. So does a URL that
    quotes the domain, as an archive's copy does, and one that we cannot place.
    """
    if not registrable_domain(url) or hides_its_source(url):
        return True
    places = (url, *domains_in(unquote(url).lower()))
    return not set(identity.domains).isdisjoint(map(host_key, places))


def is_named(identity: Identity, keys: Iterable[Digest]) -> bool:
    return not set(identity.names).isdisjoint(keys)


def name_keys(question: str) -> Iterator[Digest]:
    """The hashes of each run of words that starts with a capital, and so may be a name."""
    written = question.split()
    for start, first in enumerate(written):
        if first != first.lower():
            # The first word has its capital from the sentence.
            for end in range(max(start + 1, 2), min(start + _LONGEST_RUN, len(written)) + 1):
                yield fingerprint(" ".join(written[start:end]))


def _is_own_scope(identity: Identity, scopes: Sequence[Digest]) -> bool:
    return not set(identity.sites).isdisjoint(scopes)


def _domain_key(url: str) -> Digest:
    return key_of(core_words(domain_words(url)))


def _bears(url: str, core: Words) -> bool:
    """Whether the domain opens as the name does, as a business's own would."""
    label, name = "".join(core_words(domain_words(url))), "".join(core)
    return bool(label and name) and (label.startswith(name) or name.startswith(label))


def _readings(name: str) -> list[Words]:
    """The name, and what stands before any gloss: "Apex Plumbing (Headingley)"."""
    parts = parts_of(name[:LONGEST_NAME])
    # After a comma may come the other partners.
    glossed = len(parts) > 1 and (len(parts[0]) > 1 or "," not in name)
    return [words_of(name[:LONGEST_NAME]), *parts[:glossed]] if parts else []
