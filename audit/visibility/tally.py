"""Counts the answers. Every figure of the report's visibility section is computed here."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from audit.providers import PROVIDERS
from audit.schema.findings import CheckResult, Status
from audit.schema.profile import Profile
from audit.schema.record import Digest, Provider
from audit.schema.screened import Screened
from audit.schema.site import Permission, SiteSummary
from audit.schema.visibility import (
    Answer,
    Competitor,
    Explanation,
    Mention,
    NotMeasured,
    Question,
    Share,
    SourceCount,
    Tally,
    Visibility,
)
from audit.wording import Catalog

MOST_COMPETITORS = 10
# One mention may be chance.
RECURRING = 2


QUESTIONS_TO_TRY = 6
_Z_95 = 1.959964


class Businesses:
    """Every business but the audited one, each under one key and its commonest spelling.

    A mention has text only if its answer can be trusted for it. Sharing that text with the other
    mentions is how a name from an answer that read the site comes to be shown.
    """

    def __init__(self, answers: Sequence[Answer]) -> None:
        mentions = [mention for each in answers for mention in each.mentions if not mention.own]
        forms = {mention.key: len(mention.aliases) for mention in mentions}
        # Of the forms of a name that were met, the shortest has the fewest forms itself.
        self._keys = {
            mention.key: min(
                forms.keys() & {mention.key, *mention.aliases}, key=lambda key: (forms[key], key)
            )
            for mention in mentions
        }
        spellings: dict[Digest, Counter[Screened]] = defaultdict(Counter)
        for mention in mentions:
            if mention.name is not None:
                spellings[self._keys[mention.key]][mention.name] += 1
        self._names = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}

    def merged(self, answer: Answer) -> Answer:
        return answer.model_copy(update={"mentions": tuple(map(self._merged, answer.mentions))})

    def _merged(self, mention: Mention) -> Mention:
        if mention.own:
            return mention
        key = self._keys[mention.key]
        return Mention(key=key, name=self._names.get(key))


def voices(answers: Sequence[Answer]) -> tuple[float | None, tuple[Competitor, ...]]:
    """The site's share of voice, and its recurring competitors with theirs, from merged answers."""
    counts = Counter(
        mention for each in answers for mention in dict.fromkeys(each.mentions) if not mention.own
    )
    recurring = [(mention, count) for mention, count in counts.most_common() if count >= RECURRING]
    own = sum(answer.named for answer in answers)
    total = own + sum(count for _, count in recurring)
    competitors = tuple(
        Competitor(key=mention.key, name=mention.name, answers=count, share_of_voice=count / total)
        for mention, count in recurring[:MOST_COMPETITORS]
    )
    return own / total if total else None, competitors


def unmeasured(reason: NotMeasured, profile: Profile, catalog: Catalog) -> Visibility:
    if not profile.trades:
        return Visibility(not_measured=reason)
    # An audit with no reader has no trade, and need not load the vocabulary.
    from audit.profile.questions import catalog_questions

    questions = catalog_questions(profile, catalog)[:QUESTIONS_TO_TRY]
    return Visibility(not_measured=reason, questions=tuple(questions))


def tally(
    questions: Sequence[Question], site: SiteSummary, findings: Sequence[CheckResult]
) -> Visibility:
    businesses = Businesses([answer for each in questions for answer in each.answers])
    merged = tuple(
        each.model_copy(update={"answers": tuple(map(businesses.merged, each.answers))})
        for each in questions
    )
    answers = [answer for each in merged for answer in each.answers]
    counted = [answer for answer in answers if not answer.trouble]
    if not counted:
        return Visibility(not_measured=NotMeasured.NO_ANSWER, questions=merged)
    assistants = {
        provider: _tally_of(its_answers)
        for provider in PROVIDERS
        if (its_answers := [answer for answer in answers if answer.provider == provider])
    }
    share_of_voice, competitors = voices(counted)
    return Visibility(
        questions=merged,
        overall=_tally_of(answers),
        assistants=assistants,
        share_of_voice=share_of_voice,
        competitors=competitors,
        sources=_sources(counted),
        explanations=tuple(_explanations(assistants, site, findings)),
    )


def share(k: int, n: int) -> Share:
    """Wilson's interval, which unlike the textbook one is not empty at 0 of n."""
    if n == 0:
        return Share(k=0, n=0, low=0, high=1)
    z2 = _Z_95**2
    centre = (k + z2 / 2) / (n + z2)
    margin = _Z_95 * math.sqrt(k * (n - k) / n + z2 / 4) / (n + z2)
    return Share(k=k, n=n, low=round(max(0, centre - margin), 4), high=round(centre + margin, 4))


def _tally_of(answers: Sequence[Answer]) -> Tally:
    counted = [answer for answer in answers if not answer.trouble]
    cited = [answer.cited for answer in counted if answer.cited is not None]
    ranks = [answer.rank for answer in counted if answer.rank]
    return Tally(
        named=share(sum(answer.named for answer in counted), len(counted)),
        cited=share(sum(cited), len(cited)),
        left_out=len(answers) - len(counted),
        best_rank=min(ranks, default=None),
        worst_rank=max(ranks, default=None),
    )


def _sources(answers: Sequence[Answer]) -> tuple[SourceCount, ...]:
    kinds = Counter(
        kind for each in answers for kind in dict.fromkeys(c.kind for c in each.citations)
    )
    citations = Counter(citation for each in answers for citation in each.citations).most_common()
    return tuple(
        SourceCount(
            kind=kind,
            answers=count,
            platforms=tuple(c.platform for c, _ in citations if c.kind is kind and c.platform),
        )
        for kind, count in kinds.most_common()
    )


def _explanations(
    assistants: dict[Provider, Tally], site: SiteSummary, findings: Sequence[CheckResult]
) -> Iterator[Explanation]:
    unindexable = any(each.check == "indexable" and each.status is Status.FAIL for each in findings)
    for provider, counts in assistants.items():
        if counts.named.n == 0 or counts.named.k or counts.cited.k:
            continue
        if site.crawlers.get(PROVIDERS[provider].crawler or "") is Permission.BLOCKED:
            yield Explanation(provider=provider, check="search_crawlers")
        if unindexable:
            yield Explanation(provider=provider, check="indexable")
