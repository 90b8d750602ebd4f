"""Which address has which fault, and which sources each answer cited."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.report.findings import WordedCause, WordedFinding
from audit.report.view import View
from audit.schema.record import Provider
from audit.schema.urls import CitedLink, NumberedUrl
from audit.site import host_key
from audit.wording import Wording, as_text

_COLUMNS = ("check", "severity", "subject", "action", "role", "page", "address", "fix")


@dataclass(frozen=True)
class Fix:
    finding: WordedFinding
    cause: WordedCause
    pages: list[NumberedUrl]
    targets: list[NumberedUrl]


@dataclass(frozen=True)
class Sources:
    question: str | None
    provider: Provider
    urls: list[str]


@dataclass(frozen=True)
class FixList:
    fixes: list[Fix]
    sources: list[Sources]
    expired: bool
    audited_sites: frozenset[str]

    def may_link(self, url: str) -> bool:
        """Providers want their citations clickable, but the audited site's own stay inert."""
        return host_key(url) not in self.audited_sites


def fix_list(
    view: View, start_url: str | None, addresses: Sequence[NumberedUrl], links: Sequence[CitedLink]
) -> FixList:
    known = {address.number: address for address in addresses}
    fixes = [
        Fix(
            finding,
            cause,
            pages=[known[number] for number in cause.pages if number in known],
            targets=[known[number] for number in cause.targets if number in known],
        )
        for finding in view.faults.values()
        for cause in finding.faults
    ]
    own_urls = filter(None, (start_url, *(address.url for address in addresses[:1])))
    return FixList(
        fixes,
        _sources(view, links),
        expired=not addresses,
        audited_sites=frozenset(map(host_key, own_urls)),
    )


def _sources(view: View, links: Sequence[CitedLink]) -> list[Sources]:
    cited: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for link in links:
        if link.url.lower().startswith(("http://", "https://")):
            cited[link.question, link.answer].append(link.url)
    return [
        Sources(view.questions[number], answer.provider, cited[number, turn])
        for number, question in enumerate(view.report.visibility.questions)
        for turn, answer in enumerate(question.answers)
        if cited[number, turn]
    ]


def csv_heading(wording: Wording) -> list[str]:
    return [wording.plain(f"site.fix_list.column.{column}") for column in _COLUMNS]


def csv_rows(listing: FixList, wording: Wording) -> Iterator[tuple[object, ...]]:
    say = wording.plain
    for fix in listing.fixes:
        fault = (
            fix.finding.result.check,
            say(f"site.fix_list.{fix.cause.status}"),
            as_text(fix.finding.name),
            as_text(fix.cause.action or fix.finding.name),
        )
        places: list[tuple[object, ...]] = [
            *((say("site.fix_list.page"), page.number, page.url) for page in fix.pages),
            *((say("site.fix_list.target"), None, target.url) for target in fix.targets),
        ]
        has_expired = listing.expired and (fix.cause.pages or fix.cause.targets)
        nowhere = say("site.fix_list." + ("expired_row" if has_expired else "whole_site"))
        for place in places or [(nowhere, None, None)]:
            yield *fault, *place, fix.cause.fix and as_text(fix.cause.fix)
    for sources in listing.sources:
        for url in sources.urls:
            role = say("site.fix_list.source")
            yield None, None, sources.question, sources.provider, role, None, url, None
