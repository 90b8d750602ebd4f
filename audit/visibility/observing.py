"""Reduces an answer to an observation, and judges an observation for one site."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from audit.llm.extractor import ListedBusiness
from audit.llm.replies import AssistantReply
from audit.schema.record import Provider
from audit.schema.screened import Screened
from audit.schema.visibility import (
    Answer,
    Citation,
    Mention,
    Observation,
    ObservedName,
    SourceKind,
    Stance,
)
from audit.site import host_key, owner_key, site_name
from audit.visibility.answer_text import AnswerText
from audit.visibility.identity import Identity
from audit.visibility.matching import (
    is_own_name,
    is_own_url,
    may_be_the_site,
    observed_name,
    own_source,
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


@dataclass(frozen=True, slots=True)
class Judged:
    """The answer is for any audience. The rest is for the private details only."""

    answer: Answer
    links: tuple[str, ...] = field(default=(), repr=False)
    # By position in the answer's mentions.
    private_names: Mapping[int, Screened] = field(default_factory=dict)


def observe(reply: AssistantReply, listed: Sequence[ListedBusiness]) -> Observed:
    """What the answer said, whichever site is audited."""
    text = AnswerText(reply.text)
    linked = (*(reply.cited or ()), *text.urls)
    read = (*linked, *(reply.consulted or ()))
    sources = dict.fromkeys(map(tidied, read))
    urls = tuple(filter(None, sources))[:MOST_SOURCES]
    cited = min(len(set(filter(None, map(tidied, linked)))), MOST_CITED)
    # An address that tidying gives to another site would hide that the audited one was read.
    faithful = all(site_name(url) == site_name(tidied(url) or "") for url in read)
    found = [each for each in listed if text.holds(each.name)]
    links = {each.name: text.link_of(each.name) for each in found}
    names = (
        observed_name(b.name, b.stance, links[b.name], own_source(b.name, links, urls[:cited]))
        for b in found
    )
    observation = Observation(
        asked_at=datetime.now(UTC),
        names=tuple(names),
        sources=len(urls),
        cited=None if reply.cited is None and not cited else cited,
        all_sources_known=reply.consulted is not None and len(urls) == len(sources) and faithful,
    )
    return Observed(observation, urls, tuple(each.name for each in found))


def warm_up() -> None:
    """Loads the tables that judging an answer needs, or a dozen answers would load them at once."""
    bakery = ListedBusiness(name="Corner Bakery", stance=Stance.RECOMMENDED)
    observe(AssistantReply("Try Corner Bakery.", ("https://example.com/",), ()), [bakery])


def judge(
    observation: Observation,
    urls: Sequence[str],
    identity: Identity,
    provider: Provider,
    *,
    reused: bool = False,
) -> Judged:
    """The site may have put any name into an answer that read it, so those are held back."""
    read_site = not observation.all_sources_known or any(
        may_be_the_site(identity, url) for url in urls
    )
    mentions: list[Mention] = []
    private_names = {}
    for name, is_own in _businesses(observation.names, identity):
        if is_own:
            mentions.append(Mention(key=name.key, own=True, stance=name.stance))
            continue
        if read_site and name.name:
            private_names[len(mentions)] = name.name
        source = None if name.source is None else urls[name.source]
        is_elsewhere = source and host_key(source) not in identity.domains
        mentions.append(
            Mention(
                key=name.key,
                name=None if read_site else name.name,
                stance=name.stance,
                held_back=len(mentions) in private_names,
                site=owner_key(source) if source and is_elsewhere else None,
                aliases=name.aliases,
            )
        )
    own = next((each for each in mentions if each.own), None)
    links = tuple(urls[: observation.cited or 0])
    own_site = Citation(kind=SourceKind.OWN_SITE)
    citations = dict.fromkeys(
        own_site if is_own_url(identity, url) else citation_of(url) for url in links
    )
    answer = Answer(
        provider=provider,
        asked_at=observation.asked_at,
        reused=reused,
        read_site=read_site,
        named=own is not None,
        stance=own.stance if own else None,
        cited=None if observation.cited is None else own_site in citations,
        rank=mentions.index(own) + 1 if own and own.stance is Stance.RECOMMENDED else None,
        mentions=tuple(mentions),
        citations=tuple(citations),
    )
    return Judged(answer, links, private_names)


def _businesses(
    names: Sequence[ObservedName], identity: Identity
) -> Iterator[tuple[ObservedName, bool]]:
    """Each business once, the recommended ones first, and whether it is the audited one."""
    rivals: list[ObservedName] = []
    own_seen = False
    for name in sorted(names, key=lambda each: list(Stance).index(each.stance)):
        if name.stance is Stance.NOT_FOUND:
            continue
        if is_own_name(identity, name, names):
            if not own_seen:
                yield name, True
            own_seen = True
        # A warning about a rival is left out, or a site could have us print one.
        elif not name.stance.is_warning and not any(_are_one(name, each) for each in rivals):
            rivals.append(name)
            yield name, False


def _are_one(name: ObservedName, other: ObservedName) -> bool:
    return name.key in other.aliases or other.key in name.aliases
