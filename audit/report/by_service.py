"""How often assistants named the site, for each thing that it sells."""

from dataclasses import dataclass

from babel.lists import format_list
from markupsafe import Markup

from audit.profile.phrasing import service_label, service_name
from audit.schema.report import Report
from audit.wording import Wording


@dataclass(frozen=True, slots=True)
class ServiceResult:
    name: str
    named: int
    counted: int


@dataclass(frozen=True, slots=True)
class ByService:
    # Such as "You are named for boiler repair, and never for drain unblocking."
    sentence: Markup
    # The most often named first, then the questions about no service.
    results: list[ServiceResult]


def by_service(report: Report, wording: Wording) -> ByService | None:
    """None if no counted answer was about a service."""
    named: dict[str | None, list[bool]] = {}
    for question in report.visibility.questions:
        for answer in question.answers:
            if not answer.trouble:
                named.setdefault(question.service, []).append(answer.named)
    keys = sorted(filter(None, named), key=lambda key: -sum(named[key]) / len(named[key]))
    if not keys:
        return None
    labels: dict[str | None, str] = {k: service_label(k, report.profile, wording) for k in keys}
    if None in named:
        labels[None] = wording.plain("report.by_service.general")
    won, lost = (
        [service_name(key, report.profile, wording) for key in keys if any(named[key]) is is_named]
        for is_named in (True, False)
    )
    sentence = wording.say(
        "report.by_service." + ("some" if won and lost else "all" if won else "none"),
        won=format_list(won, locale=wording.locale),
        lost=format_list(lost, "or", wording.locale),
    )
    results = [ServiceResult(label, sum(named[k]), len(named[k])) for k, label in labels.items()]
    return ByService(sentence, results)
