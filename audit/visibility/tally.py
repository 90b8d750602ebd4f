"""Counts the answers. Every figure of the report's visibility section is computed here."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from audit.profile.questions import catalog_questions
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

    A name that one answer holds back is shown if another answer, which did not read the site, gives
    it too. The spelling is then that other answer's.
    """

    def __init__(self, answers: Sequence[Answer]) -> None:
        mentions = [mention for each in answers for mention in each.mentions if not mention.own]
        forms = {mention.key: len(mention.aliases) for mention in mentions}
        # Merge spellings under the shortest, so that "Apex Ltd" and "Apex" count as one.
        self._keys = {
            mention.key: min(
                forms.keys() & {mention.key, *mention.aliases}, key=lambda key: (forms[key], key)
            )
            for mention in mentions
        }
        self._names = commonest_spellings((self._keys[each.key], each.name) for each in mentions)

    def merged(self, answer: Answer) -> Answer:
        return answer.with_values(mentions=tuple(map(self._merged, answer.mentions)))

    def _merged(self, mention: Mention) -> Mention:
        if mention.own:
            return mention
        key = self._keys[mention.key]
        name = self._names.get(key)
        held_back = mention.held_back and name is None
        return mention.with_values(key=key, name=name, held_back=held_back, aliases=())


def commonest_spellings(names: Iterable[tuple[Digest, Screened | None]]) -> dict[Digest, Screened]:
    spellings: dict[Digest, Counter[Screened]] = defaultdict(Counter)
    for key, name in names:
        if name is not None:
            spellings[key][name] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}


def with_answers(
    questions: Sequence[Question], changed: Callable[[Answer], Answer]
) -> tuple[Question, ...]:
    return tuple(each.with_values(answers=tuple(map(changed, each.answers))) for each in questions)


def voices(answers: Sequence[Answer]) -> tuple[float | None, tuple[Competitor, ...]]:
    """The site's share of voice, and its recurring competitors with theirs, from merged answers."""
    counts = Counter(
        rival
        for answer in answers
        for rival in dict.fromkeys((m.key, m.name) for m in answer.mentions if not m.own)
    )
    recurring = [(rival, count) for rival, count in counts.most_common() if count >= RECURRING]
    own = sum(answer.named and not answer.warns for answer in answers)
    total = own + sum(count for _, count in recurring)
    competitors = tuple(
        Competitor(key=key, name=name, answers=count, share_of_voice=count / total)
        for (key, name), count in recurring[:MOST_COMPETITORS]
    )
    return own / total if total else None, competitors


def unmeasured(reason: NotMeasured, profile: Profile, catalog: Catalog) -> Visibility:
    """With questions for the owner to try."""
    if not profile.trades:
        return Visibility(not_measured=reason)
    questions = catalog_questions(profile, catalog)[:QUESTIONS_TO_TRY]
    return Visibility(not_measured=reason, questions=tuple(questions))


def tally(
    questions: Sequence[Question], site: SiteSummary, findings: Sequence[CheckResult]
) -> Visibility:
    businesses = Businesses([answer for each in questions for answer in each.answers])
    merged = with_answers(questions, businesses.merged)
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
        stances=Counter(answer.stance for answer in counted if answer.stance),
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
