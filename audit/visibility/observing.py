"""Reduces an answer to an observation, and judges an observation for one site."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from audit.llm.replies import AssistantReply
from audit.names import fingerprint
from audit.schema.record import Provider
from audit.schema.visibility import Answer, Citation, Mention, Observation, ObservedName, SourceKind
from audit.site import site_name
from audit.visibility.answer_text import read
from audit.visibility.matching import (
    Identity,
    is_named,
    is_own_url,
    may_write_at,
    merge_variants,
    name_keys,
    names_domain,
    own_keys,
)
from audit.visibility.sources import citation_of, tidied

MOST_CITED = 30
MOST_SOURCES = 200


@dataclass(frozen=True, slots=True)
class Observed:
    """No name in the observation has its text yet: `texts` holds them, in the same order."""

    observation: Observation
    urls: tuple[str, ...] = field(repr=False)
    texts: tuple[str, ...] = field(repr=False)


def observe(prose: AssistantReply, extracted: Sequence[str]) -> Observed:
    cited = dict.fromkeys(map(tidied, prose.cited or ()))
    sources = cited | dict.fromkeys(map(tidied, prose.consulted or ()))
    urls = tuple(filter(None, sources))[:MOST_SOURCES]
    cited_urls = tuple(filter(None, cited))[:MOST_CITED]
    texts = _recommended(extracted, prose.text)
    names = (
        ObservedName(
            key=fingerprint(text),
            aliases=tuple(sorted(own_keys(text))),
            domains=tuple(at for at, url in enumerate(cited_urls) if names_domain(text, url)),
        )
        for text in texts
    )
    observation = Observation(
        asked_at=datetime.now(UTC),
        names=tuple(names),
        keys=tuple(sorted(name_keys(prose.text, extracted))),
        sources=len(urls),
        cited=None if prose.cited is None else len(cited_urls),
        all_sources_known=len(urls) == len(sources) and _tells_every_site(prose),
    )
    return Observed(observation, urls, texts)


def _tells_every_site(prose: AssistantReply) -> bool:
    """An address that tidying gives to another site would hide that the audited one was read."""
    return prose.consulted is not None and all(
        site_name(url) == site_name(tidied(url) or "")
        for url in (*(prose.cited or ()), *prose.consulted)
    )


def warm_up() -> None:
    """Loads the tables that judging an answer needs, or a dozen answers would load them at once."""
    observe(AssistantReply("Try Corner Bakery.", ("https://example.com/",), ()), ["Corner Bakery"])


def _recommended(extracted: Sequence[str], answer: str) -> tuple[str, ...]:
    """The names that the answer recommends, once each, in its order and not the extractor's."""
    prose = read(answer)
    first_places = {
        name: place.start
        for name in extracted
        if (place := next((at for at in prose.places_of(name) if not prose.disowns(at)), None))
    }
    ordered = sorted(first_places, key=first_places.__getitem__)
    return tuple(dict.fromkeys(merge_variants(ordered).values()))


class Judgement:
    """What an observation means for one site."""

    def __init__(self, observation: Observation, urls: Sequence[str], identity: Identity) -> None:
        self._observation = observation
        self._identity = identity
        self._own_sources = {at for at, url in enumerate(urls) if is_own_url(identity, url)}
        self._steerable = {at for at, url in enumerate(urls) if may_write_at(identity, url)}
        self._read_the_site = bool(self._steerable) or not observation.all_sources_known
        self.links = tuple(urls[: observation.cited or 0])

    def may_keep_text(self, name: ObservedName) -> bool:
        """The site may have put any name into an answer that read it, but not another's domain."""
        if is_named(self._identity, name.aliases):
            return False
        return not self._read_the_site or not self._steerable.issuperset(name.domains)

    def answer(self, provider: Provider, names: Sequence[ObservedName], *, reused: bool) -> Answer:
        mentions: list[Mention] = []
        rank = None
        for name in names:
            if not is_named(self._identity, name.aliases):
                text = name.name if self.may_keep_text(name) else None
                mentions.append(Mention(key=name.key, name=text, aliases=name.aliases))
            elif rank is None:
                mentions.append(Mention(key=name.key, own=True))
                rank = len(mentions)
        own_site = Citation(kind=SourceKind.OWN_SITE)
        citations = dict.fromkeys(
            own_site if at in self._own_sources else citation_of(url)
            for at, url in enumerate(self.links)
        )
        return Answer(
            provider=provider,
            asked_at=self._observation.asked_at,
            reused=reused,
            named=is_named(self._identity, self._observation.keys),
            cited=None if self._observation.cited is None else own_site in citations,
            rank=rank,
            mentions=tuple(mentions),
            citations=tuple(citations),
        )
