"""Decides whether an answer names a business, and whether that business is the audited site.

An answer becomes a set of hashes that does not depend on any site, so that it can be kept and
compared with the next site of the same trade. A site is named when its own hashes meet that set.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from audit.names import CONJUNCTIONS, Words, core_words, fingerprint, key_of, words_of
from audit.schema.record import Digest
from audit.site import host_key
from audit.visibility.answer_text import AnswerText, name_like_runs, read, url_of
from audit.visibility.identity import (
    LONGEST_NAME,
    Identity,
    domain_words,
    forms_of,
    identity_of,
    listed_key,
    parts_of,
    site_key,
)

__all__ = [
    "Identity",
    "identity_of",
    "is_named",
    "is_own_url",
    "may_write_at",
    "merge_variants",
    "name_keys",
    "names_domain",
    "own_keys",
]

MOST_RUNS = 200


def name_keys(answer: str, extracted: Sequence[str]) -> frozenset[Digest]:
    """Hashes of what the answer names. The extractor can neither add a name nor hide one."""
    prose = read(answer)
    keys: set[Digest] = set()
    accounted_for: set[int] = set()
    for name in extracted:
        places = list(prose.places_of(name))
        accounted_for.update(index for place in places for index in place)
        if not all(map(prose.disowns, places)):
            keys |= own_keys(name)
    unlisted = dict.fromkeys(_unlisted_names(prose, accounted_for))
    for words in islice(unlisted, MOST_RUNS):
        keys.update(map(key_of, forms_of(words)))
    for index, word in enumerate(prose.words):
        if word.url and len(keys) < 2 * MOST_RUNS and not prose.disowns(range(index, index + 1)):
            keys.update(filter(None, [site_key(word.url)]))
    return frozenset(keys)


def own_keys(name: str) -> frozenset[Digest]:
    """The hashes of one name, by which it can be recognised once its text is gone."""
    if url := url_of(name):
        return frozenset(filter(None, [site_key(url)]))
    return frozenset(
        key
        for words in _readings(name)
        for key in (listed_key(core_words(words)), *map(key_of, forms_of(words)))
    )


def is_named(identity: Identity, keys: Collection[Digest]) -> bool:
    return not {*identity.names, *identity.sites}.isdisjoint(keys)


def is_own_url(identity: Identity, url: str) -> bool:
    return site_key(url) in identity.sites


def may_write_at(identity: Identity, url: str) -> bool:
    """A site at example.com/~anna may run the whole host, and one on Instagram posts under /p/."""
    return is_own_url(identity, url) or host_key(url) in identity.domains


def names_domain(name: str, url: str) -> bool:
    """Whether the name is that of the URL's domain, with not a word more."""
    if own_url := url_of(name):
        return site_key(own_url) == site_key(url)
    words, label = words_of(name), domain_words(url)
    spellings = (words, core_words(words), [word for word in words if word not in CONJUNCTIONS])
    labels = {"".join(label), "".join(core_words(label))}
    return bool(label) and any("".join(spelling) in labels for spelling in spellings)


def merge_variants(names: Sequence[str]) -> Mapping[str, str]:
    """Each name to the commonest spelling of its business; of equals, the first."""
    counts = Counter(names)
    present = {fingerprint(name) for name in counts}
    groups = {name: _shortest_form_among(present, name) for name in counts}
    canonical: dict[Digest, str] = {}
    for name, _ in counts.most_common():
        canonical.setdefault(groups[name], name)
    return {name: canonical[group] for name, group in groups.items()}


def _shortest_form_among(present: set[Digest], name: str) -> Digest:
    url = url_of(name)
    readings = [domain_words(url)] if url else _readings(name)
    forms = sorted((form for words in readings for form in forms_of(words)), key=len)
    return next((key for key in map(key_of, forms) if key in present), fingerprint(name))


def _readings(name: str) -> list[Words]:
    """The name, and what stands before any gloss: "Apex Plumbing (Headingley)"."""
    parts = parts_of(name[:LONGEST_NAME])
    # After a comma may come the other partners.
    glossed = len(parts) > 1 and (len(parts[0]) > 1 or "," not in name)
    return [words_of(name[:LONGEST_NAME]), *parts[:glossed]] if parts else []


def _unlisted_names(prose: AnswerText, accounted_for: set[int]) -> Iterator[Words]:
    for run in name_like_runs(prose.words):
        if not accounted_for.issuperset(run) and not prose.disowns(run):
            *words, last = (prose.words[index].text for index in run)
            yield (*words, last)
            if prose.words[run[-1]].possessive:
                yield (*words, last[:-1])
