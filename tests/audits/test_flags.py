import pytest

from audit.audits.running import run_audit
from tests.support.models import recommending
from tests.support.plumber import PLUMBER_SITE
from tests.support.sites import serving


@pytest.mark.parametrize(
    ("name", "flagged"), [("Booking.com", False), ("Pay at booking dot com", True)]
)
def test_a_business_named_by_its_domain_is_withheld_and_flags_nothing(
    models, open_harness, name, flagged
):
    harness = open_harness(questions=1, allow_networks="127.0.0.0/8")
    models.assistant = recommending(name)
    with serving(PLUMBER_SITE) as site:
        path = harness.browser().submit(site.origin).location
        run_audit(harness.service, harness.audit(path).id, 1)
    page = harness.browser().read(path)
    assert ("Another business" in page, name in page) == (True, False)
    assert harness.audit(path).flagged is flagged
