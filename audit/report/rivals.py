"""The comparison with rivals, in words. It says what was observed, and never why they win."""

from collections.abc import Mapping
from dataclasses import dataclass

from babel.lists import format_list
from markupsafe import Markup

from audit.gate.release import Released
from audit.profile.services import services
from audit.schema.report import Report
from audit.schema.rivals import Rival
from audit.visibility.rival_gaps import services_lacking
from audit.wording import Wording

MOST_GAPS_SHOWN = 6
MOST_LEADS_SHOWN = 4
MOST_SERVICES_SHOWN = 2


@dataclass(frozen=True, slots=True)
class RivalRow:
    key: str
    name: str
    score: int


@dataclass(frozen=True)
class SideBySide:
    # Such as "You 64; they 88, 81 and 79."
    scores: Markup
    rows: list[RivalRow]
    # By check, the most telling first.
    gaps: Mapping[str, Markup]
    leads: Mapping[str, Markup]
    # Services that most of them feature.
    services: list[Markup]

    @property
    def headline(self) -> Markup:
        """The scores and the most telling gap. It holds no name, so any mail may carry it."""
        return Markup(" ").join([self.scores, *list(self.gaps.values())[:1]])


def side_by_side(report: Report, released: Released, wording: Wording) -> SideBySide | None:
    rivals = report.rivals
    if not rivals.sites or report.score is None:
        return None
    sites = sorted(rivals.sites, key=lambda site: -site.score)
    theirs = format_list([wording.number(site.score) for site in sites], locale=wording.locale)
    urgent_first = [check for check in report.priorities if check in rivals.gaps]

    def sentence(kind: str, check: str, count: int) -> Markup:
        key = f"report.rivals.has.{check}"
        thing = (
            wording.plain(key)
            if wording.has(key)
            else wording.plain("report.rivals.no_fault", name=wording.plain(f"checks.{check}.name"))
        )
        return wording.say(f"report.rivals.{kind}.{count}_of_{len(sites)}", thing=thing)

    return SideBySide(
        wording.say("report.rivals.scores", own=report.score, theirs=theirs, count=len(sites)),
        [RivalRow(site.key, _name(site, report, released, wording), site.score) for site in sites],
        gaps={
            check: sentence("gap", check, sum(check in site.passes for site in sites))
            for check in urgent_first[:MOST_GAPS_SHOWN]
        },
        leads={
            check: sentence("lead", check, sum(check in site.faults for site in sites))
            for check in rivals.leads[:MOST_LEADS_SHOWN]
        },
        services=[
            wording.say(
                f"report.rivals.gap.{count}_of_{len(sites)}", thing=_featuring(key, wording)
            )
            for key, count in services_lacking(report).items()
        ][:MOST_SERVICES_SHOWN],
    )


def _featuring(service: str, wording: Wording) -> str:
    label = services(wording.catalog)[service].label(wording)
    return wording.plain("report.rivals.featured", service=label)


def _name(site: Rival, report: Report, released: Released, wording: Wording) -> str:
    """As an answer gave it, if the gate releases that. Nothing is taken from the rival's site."""
    answers = (answer for question in report.visibility.questions for answer in question.answers)
    mentions = [mention for answer in answers for mention in answer.mentions]
    keys = {each.key for each in mentions if each.site == site.key}
    names = (released.text(each.name) for each in mentions if each.name and each.key in keys)
    is_held_back = any(each.held_back for each in mentions if each.key in keys)
    unnamed = wording.plain("report.visibility." + ("held_back" if is_held_back else "another"))
    return next(filter(None, names), unnamed)
