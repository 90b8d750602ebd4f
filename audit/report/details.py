"""The private details: the same report, with the URLs and figures behind each fault."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from audit.report.findings import WordedCause
from audit.report.view import View
from audit.schema.findings import Case, Evidence
from audit.schema.record import Provider
from audit.schema.urls import COMPARED_RIVAL, CitedLink, NumberedUrl
from audit.site import host_key, owner_key


@dataclass(frozen=True, slots=True)
class ShownCase:
    """A file with the pages that lead to it, a group of pages, or one page."""

    targets: list[NumberedUrl]
    pages: list[NumberedUrl]
    # Such as "92 characters".
    measured: str
    # Heads its pages, such as "On 3 pages:".
    pages_label: str


@dataclass(frozen=True)
class Sources:
    question: str | None
    provider: Provider
    urls: list[str]


@dataclass(frozen=True)
class Details:
    view: View
    start_url: str | None
    urls: Sequence[NumberedUrl]
    evidence: Evidence
    links: Sequence[CitedLink]

    @property
    def expired(self) -> bool:
        return not self.urls

    def cases(self, check: str, cause: WordedCause) -> list[ShownCase]:
        """Without evidence, as in the first release's audits, each target and page stands alone."""
        cases = self.evidence.cases.get(check, {}).get(cause.outcome) or [
            *(Case(targets=(number,)) for number in cause.targets),
            *(Case(pages=(number,)) for number in cause.pages),
        ]
        shown = (self._shown(check, case) for case in cases)
        return [each for each in shown if each.targets or each.pages]

    def url_of(self, number: int) -> NumberedUrl | None:
        return self._by_number.get(number)

    @property
    def sources(self) -> list[Sources]:
        cited: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
        for link in self.links:
            if link.url.lower().startswith(("http://", "https://")):
                cited[link.question, link.answer].append(link.url)
        return [
            Sources(self.view.questions[number], answer.provider, cited[number, turn])
            for number, question in enumerate(self.view.report.visibility.questions)
            for turn, answer in enumerate(question.answers)
            if cited[number, turn]
        ]

    def rival_url(self, key: str) -> str | None:
        urls = (link.url for link in self.links if link.question == COMPARED_RIVAL)
        return next((url for url in urls if owner_key(url) == key), None)

    def may_link(self, url: str) -> bool:
        """Providers want their citations clickable, but the audited site's own stay inert."""
        own = filter(None, (self.start_url, *(each.url for each in self.urls[:1])))
        return host_key(url) not in map(host_key, own)

    @cached_property
    def _by_number(self) -> dict[int, NumberedUrl]:
        return {each.number: each for each in self.urls}

    def _shown(self, check: str, case: Case) -> ShownCase:
        wording, targets, pages = self.view.wording, self._at(case.targets), self._at(case.pages)
        key = f"report.details.found_by.{check}"
        if not wording.has(key):
            key = "report.details." + ("found_on" if targets else "alike")
        return ShownCase(targets, pages, self._measured(case), wording.plain(key, count=len(pages)))

    def _at(self, numbers: Sequence[int]) -> list[NumberedUrl]:
        return list(filter(None, map(self._by_number.get, dict.fromkeys(numbers))))

    def _measured(self, case: Case) -> str:
        """A number with no unit in the catalog, such as a limit, is the same in every case."""
        wording = self.view.wording
        return ", ".join(
            wording.plain(key, count=value)
            for name, value in case.numbers.items()
            if wording.has(key := f"report.details.unit.{name}")
        )
