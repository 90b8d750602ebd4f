"""How often assistants named the site, for each thing that it sells."""

from dataclasses import dataclass

from audit.schema.report import Report
from audit.wording import Wording


@dataclass(frozen=True, slots=True)
class ServiceResult:
    name: str
    named: int
    counted: int


def results_by_service(report: Report, wording: Wording) -> list[ServiceResult]:
    """The most often named first, then the questions about no service. Empty if those are all."""
    verdicts: dict[str | None, list[bool]] = {}
    for question in report.visibility.questions:
        for answer in question.answers:
            if not answer.trouble:
                verdicts.setdefault(question.service, []).append(answer.named)
    if not any(verdicts):
        return []
    from audit.profile.questions import service_label

    results = [
        ServiceResult(service_label(key, report.profile, wording), sum(named), len(named))
        for key, named in verdicts.items()
        if key
    ]
    results.sort(key=lambda each: -each.named / each.counted)
    if general := verdicts.get(None):
        name = wording.plain("report.by_service.general")
        results.append(ServiceResult(name, sum(general), len(general)))
    return results
