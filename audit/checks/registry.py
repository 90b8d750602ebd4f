"""How a check is declared. It reads facts and returns a closed outcome with numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import TypeVar

from audit.schema.facts import SiteFacts
from audit.schema.findings import Case, Category, Status
from audit.schema.page_facts import PageFacts
from audit.schema.profile import Profile

# The highest scores that a site with a blocking fault can have.
UNLISTED_CAP = 39
UNREAD_BY_ASSISTANTS_CAP = 59


class Outcome(Enum):
    """Each member is its catalog key, its status and, if it blocks, the cap on the score."""

    def __init__(self, key: str, status: Status, cap: int | None = None) -> None:
        self.key = key
        self.status = status
        self.cap = cap


class Skip(Outcome):
    """Neither is a pass, and neither weighs in the score."""

    NOT_APPLICABLE = "not_applicable", Status.NOT_APPLICABLE
    NOT_MEASURED = "not_measured", Status.NOT_MEASURED


class Finding:
    """`cases` pairs each target with its pages, or groups pages, where the sums would not."""

    __slots__ = ("cases", "numbers", "outcome", "pages", "targets")

    def __init__(
        self,
        outcome: Outcome,
        *,
        pages: Iterable[int] = (),
        targets: Iterable[int] = (),
        cases: Iterable[Case] = (),
        **numbers: int,
    ) -> None:
        self.outcome = outcome
        self.pages = tuple(pages)
        self.targets = tuple(targets)
        self.cases = tuple(cases)
        self.numbers = numbers


NOT_APPLICABLE = Finding(Skip.NOT_APPLICABLE)
NOT_MEASURED = Finding(Skip.NOT_MEASURED)


@dataclass(frozen=True)
class Heavier:
    """A check's weight for the kinds of business that lose most by its fault."""

    weight: int
    applies: Callable[[Profile], bool]


@dataclass(frozen=True)
class Check:
    id: str
    category: Category
    outcomes: type[Outcome]
    weight: int
    judge: Callable[[SiteFacts, Profile], list[Finding]]
    per_page: bool
    heavier: Heavier | None = None

    def weight_for(self, profile: Profile) -> int:
        return (
            self.heavier.weight if self.heavier and self.heavier.applies(profile) else self.weight
        )


CHECKS: dict[str, Check] = {}

PageJudge = TypeVar("PageJudge", bound=Callable[[PageFacts], Finding])
SiteJudge = TypeVar("SiteJudge", bound=Callable[[SiteFacts, Profile], Finding | list[Finding]])


def page_check(
    outcomes: type[Outcome], category: Category, *, weight: int
) -> Callable[[PageJudge], PageJudge]:
    """Judge each page alone. The check earns a mean of its pages' credit."""

    def register(judge: PageJudge) -> PageJudge:
        def judge_pages(site: SiteFacts, _: Profile) -> list[Finding]:
            found = ((page.number, judge(page)) for page in site.pages)
            return [
                Finding(f.outcome, pages=[n], targets=f.targets, cases=f.cases, **f.numbers)
                for n, f in found
            ]

        _add(Check(judge.__name__, category, outcomes, weight, judge_pages, per_page=True))
        return judge

    return register


def site_check(
    outcomes: type[Outcome], category: Category, *, weight: int, heavier: Heavier | None = None
) -> Callable[[SiteJudge], SiteJudge]:
    """Judge the site as a whole. With several findings, the check earns the worst one's credit."""

    def register(judge: SiteJudge) -> SiteJudge:
        def judge_site(site: SiteFacts, profile: Profile) -> list[Finding]:
            found = judge(site, profile)
            return found if isinstance(found, list) else [found]

        _add(
            Check(
                judge.__name__,
                category,
                outcomes,
                weight,
                judge_site,
                per_page=False,
                heavier=heavier,
            )
        )
        return judge

    return register


def _add(check: Check) -> None:
    if CHECKS.setdefault(check.id, check) is not check:
        raise ValueError(f"two checks are called {check.id}")


class Presence(Outcome):
    FOUND = "found", Status.PASS
    MISSING = "missing", Status.WARN


def presence(*, found: bool, sure: bool = True) -> Finding:
    """Finding a thing takes one page. Calling it missing takes being `sure` that we looked."""
    if found:
        return Finding(Presence.FOUND)
    return Finding(Presence.MISSING) if sure else NOT_MEASURED
