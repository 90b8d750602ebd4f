"""A stored key that is not in today's lists reaches no format."""

import json

import pytest

from audit.report.document import document
from audit.report.html import standalone_page
from audit.report.mails import visitor_mail
from audit.report.terminal import summary
from audit.schema.report import Report
from tests.support.reports import BRAND, a_view, bad_report

STRAY = "call-us-now"
RIVAL = {
    "key": "0" * 32,
    "checked_at": "2027-01-02T09:30:00Z",
    "score": 80,
    "passes": [],
    "faults": [],
}
LINKS = {"report_url": "/r", "contact_url": "/m", "unsubscribe_url": "/u"}


def everything_shown(stored):
    report = Report.model_validate(stored)
    view = a_view(report, previous=report)
    letter = visitor_mail(view, BRAND, **LINKS, confirmed=True, may_name=True)
    formats = (
        json.dumps(document(view)),
        standalone_page(view, BRAND),
        summary(view, colour=False),
    )
    return "\n".join((*formats, letter.html, letter.text))


@pytest.mark.parametrize(
    ("path", "value", "trace"),
    [
        ("capped_by", STRAY, STRAY),
        ("priorities.0", STRAY, STRAY),
        ("plan.0.check", STRAY, STRAY),
        ("site.crawlers", {STRAY: "blocked"}, STRAY),
        ("pages.0.schema_types.0", STRAY, STRAY),
        ("pages.0.language", "qq", '"qq"'),
        ("findings.0.check", STRAY, STRAY),
        ("findings.0.causes.0.outcome", STRAY, STRAY),
        ("findings.0.causes.0.numbers", {STRAY: 1}, STRAY),
        ("profile.trades.0", STRAY, STRAY),
        ("profile.qualities", [STRAY], STRAY),
        ("profile.services", [STRAY], STRAY),
        ("profile.advice", [{"key": STRAY}], STRAY),
        ("rivals.sites", [RIVAL | {"services": [STRAY]}], STRAY),
        ("profiles", [STRAY], STRAY),
        ("visibility.questions.0.service", STRAY, STRAY),
        ("profile.language", "qq", '"qq"'),
        ("profile.country", "QQ", '"QQ"'),
        ("profile.town", 99_999_998, "99999998"),
        ("visibility.questions.0.pattern", STRAY, STRAY),
        ("visibility.questions.0.language", "qq", '"qq"'),
        ("visibility.questions.0.answers.0.citations.0.platform", STRAY, STRAY),
        ("visibility.questions.1.answers.2.mentions.2.name", "Hartley Heating", "Hartley Heating"),
        ("visibility.sources.0.platforms.0", STRAY, STRAY),
        ("visibility.explanations.0.check", STRAY, STRAY),
    ],
)
def test_a_stray_key_is_left_out(path, value, trace):
    stored = place = bad_report().stored()
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        place = place[step]
    place[last] = value
    assert trace not in everything_shown(stored)
