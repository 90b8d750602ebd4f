"""Frozen samples of each format, as they were stored. Never edit one: add another."""

import json
from pathlib import Path
from typing import get_args

import pytest

from audit.audits.reports import load_report
from audit.db.tables import StoredReport
from audit.schema.report import Report

SAMPLES = sorted((Path(__file__).parents[1] / "stored_reports").glob("*.json"))


def holds(now, then):
    """Everything that was stored is still there; later releases may add to it."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_every_format_has_a_sample():
    [latest] = get_args(Report.model_fields["format"].annotation)
    assert {json.loads(file.read_text())["format"] for file in SAMPLES} == {*range(1, latest + 1)}


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.stem)
def test_a_stored_report_opens_whole_and_keeps_its_score(harness, file):
    link, stored = harness.finished(), json.loads(file.read_text())
    harness.change(harness.rows(StoredReport)[0], body=file.read_text())
    with harness.database.read() as session:
        assert holds(load_report(session, harness.audit(link).id).stored(), stored)
    browser = harness.browser()
    assert browser.get(f"/r/{link}.json").json["score"] == stored["score"]
    for language in ("en", "fr"):
        assert browser.get(f"/r/{link}?lang={language}").status_code == 200
    assert len(harness.mails()) == 2
