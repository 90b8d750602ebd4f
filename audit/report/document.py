"""The report as JSON: what `run --json`, the API and the webhook give."""

from typing import Any

from audit.report.comparison import Comparison
from audit.report.view import View
from audit.schema.report import Report
from audit.schema.screened import printing_with


class Document(Report):
    """A report. A question or name that is withheld is null."""

    domain: str | None
    comparison: Comparison | None
    # The operator's own text, and the checks that they set aside.
    note: str | None
    set_aside: list[str]


def document(view: View) -> dict[str, Any]:
    values = view.report.model_dump(mode="json", context=printing_with(view.released.text))
    for question, text in zip(values["visibility"]["questions"], view.questions, strict=True):
        question["text"] = text
    comparison = view.comparison.model_dump(mode="json") if view.comparison else None
    remarks = {"note": view.remarks.note or None, "set_aside": list(view.remarks.set_aside)}
    return {"domain": view.domain, **values, "comparison": comparison, **remarks}
