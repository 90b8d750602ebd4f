"""The sample report: a real audit of the demo site, with made-up answers and competitors."""

from audit.datafiles import data_file
from audit.gate.release import Gate, MemoryVerdicts, screened_in
from audit.report.view import View, view_of
from audit.schema.report import Report
from audit.wording import Wording

DOMAIN = "cycle-works.example"


def sample_view(wording: Wording) -> View:
    """Its questions are all the catalog's, so they can follow the reader's language."""
    report = Report.model_validate_json(data_file("sample_report.json").read_bytes())
    # We wrote these names, so they need no moderation. The rules still judge them.
    gate = Gate(MemoryVerdicts(), moderate=lambda texts: [True] * len(texts))
    gate.moderate_again(screened_in(report), afresh=True)
    questions = tuple(
        question.with_values(language=wording.language) for question in report.visibility.questions
    )
    visibility = report.visibility.with_values(questions=questions)
    translated = report.with_values(visibility=visibility)
    return view_of(translated, gate, wording, domain=DOMAIN)
