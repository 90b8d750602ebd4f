import subprocess
import sys
from dataclasses import replace

from audit.report.pdf import pdf_available, report_pdf
from audit.report.sample import sample_view
from tests.support.programs import missing, program
from tests.support.reports import BRAND, CATALOG, a_view, good_report
from tests.support.sites import serving


def test_the_pdf_holds_the_gated_report_and_fetches_nothing():
    if not pdf_available():
        missing("WeasyPrint is not installed")
    view = a_view(good_report())
    with serving({}) as site:
        logo = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{site.origin}/a.png"/></svg>'
        pdf = report_pdf(view, replace(BRAND, logo=logo.encode(), logo_type="image/svg+xml"))
    assert site.requests == []
    assert "weasyprint" not in sys.modules
    read = subprocess.run([program("pdftotext"), "-", "-"], input=pdf, capture_output=True)
    text = " ".join(read.stdout.decode().split())
    assert view.domain in text
    assert "Copperfield Plumbing" in text


def test_the_sample_prints_with_every_section():
    if not pdf_available():
        missing("WeasyPrint is not installed")
    assert report_pdf(sample_view(CATALOG.wording("en")), BRAND).startswith(b"%PDF")
