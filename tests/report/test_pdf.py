import subprocess
import sys
from dataclasses import replace

from audit.report.pdf import pdf_available, report_pdf
from audit.report.sample import sample_view
from tests.support.programs import missing, program
from tests.support.reports import BRAND, CATALOG, a_view, good_report
from tests.support.sites import serving


def text_of(pdf):
    read = subprocess.run([program("pdftotext"), "-", "-"], input=pdf, capture_output=True)
    return read.stdout.decode()


def test_the_pdf_holds_the_gated_report_and_fetches_nothing():
    if not pdf_available():
        missing("WeasyPrint is not installed")
    view = a_view(good_report())
    with serving({}) as site:
        logo = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{site.origin}/a.png"/></svg>'
        pdf = report_pdf(view, replace(BRAND, logo=logo.encode(), logo_type="image/svg+xml"))
    assert site.requests == []
    assert "weasyprint" not in sys.modules
    text = " ".join(text_of(pdf).split())
    assert view.domain in text
    assert "Copperfield Plumbing" in text


def test_the_sample_prints_whole_lines_and_every_name():
    if not pdf_available():
        missing("WeasyPrint is not installed")
    view = sample_view(CATALOG.wording("en"))
    text = text_of(report_pdf(view, BRAND))
    starts = [" ".join(gap.split()[:4]) for gap in view.rivals.gaps.values()]
    assert all(start in text.partition("You and your rivals")[2] for start in starts)
    assert " · ".join(b.name for b in view.answers.rows[0].cells[0].replies[0].businesses) in text
