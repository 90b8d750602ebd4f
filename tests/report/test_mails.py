import re

import pytest

from audit.report.mails import alert_mail, operator_mail, visitor_mail
from audit.schema.visibility import ProviderError
from audit.wording import LANGUAGES
from tests.support.reports import BRAND, CATALOG, REPORTS, a_view, bad_report, good_report

REPORT_URL = "https://audit.example/r/1?lang=en&from=mail"


def to_visitor(view, **options):
    usual = {
        "report_url": REPORT_URL,
        "contact_url": "https://audit.example/choices",
        "confirmed": False,
        "unsubscribe_url": "https://audit.example/stop",
        "may_name": True,
    }
    return visitor_mail(view, BRAND, **usual | options)


def to_operator(view, **options):
    usual = {
        "report_url": REPORT_URL,
        "admin_url": "https://audit.example/admin",
        "email": "jo@hartley-plumbing.co.uk",
        "consent": "given",
        "flagged": False,
    }
    return operator_mail(view, BRAND, **usual | options)


@pytest.mark.parametrize("write", [to_visitor, to_operator])
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("build", REPORTS.values())
def test_a_mail_is_small_self_contained_and_links_only_to_us(build, language, write):
    mail = write(a_view(build(), language, previous=bad_report()))
    assert len(mail.html.encode()) < 80_000
    assert not re.search(r"<img|<link|url\(", mail.html)
    hosts = set(re.findall(r'href="https://([^/]+)', mail.html))
    assert hosts <= {"audit.example", "agency.example"}
    assert "hartley" not in mail.subject
    for body in (mail.html, mail.text):
        assert "hartley-plumbing[.]co[.]uk" in body
        assert "hartley-plumbing." not in body
    assert f"\n{REPORT_URL}\n" in mail.text
    assert not re.search(r"&\w+;|&#|</", mail.text)


def test_both_parts_are_a_real_report():
    view = a_view(bad_report())
    mail = to_visitor(view)
    assert mail.subject == f"Your site audit: {view.report.score} out of 100"
    for body in (mail.html, mail.text):
        assert view.answers.sentence in body
        assert view.answers.loss.rivals[0] in body
        assert all(priority.gain in body for priority in view.plan)


def test_a_mail_that_may_reach_a_stranger_names_no_domain_and_no_business():
    view = a_view(bad_report())
    mail = to_visitor(view, may_name=False)
    assert "hartley" not in mail.html + mail.text
    assert view.answers.loss.rivals[0] not in mail.html + mail.text


@pytest.mark.parametrize("confirmed", [True, False])
def test_every_mail_links_to_the_contacts_page(confirmed):
    mail = to_visitor(a_view(good_report()), confirmed=confirmed)
    assert all("https://audit.example/choices" in body for body in (mail.html, mail.text))


def test_a_confirmed_address_is_not_asked_to_confirm():
    mail = to_visitor(a_view(good_report()), confirmed=True)
    assert "Confirm" not in mail.html + mail.text


def test_the_monthly_mail_says_what_changed():
    mail = to_visitor(a_view(good_report(), previous=bad_report()), monthly=True)
    assert "monthly" in mail.subject
    assert "Your score rose" in mail.html
    assert "Your score rose" in mail.text


def test_the_address_of_a_lead_is_inert():
    mail = to_operator(a_view(good_report()), email="<b>evil.example</b>@mail.example")
    assert "evil" not in mail.subject
    assert "&lt;b&gt;evil[.]example&lt;/b&gt;[@]mail[.]example" in mail.html
    assert "<b>evil[.]example</b>[@]mail[.]example" in mail.text


@pytest.mark.parametrize("on", [True, False])
def test_the_operator_learns_of_consent_and_of_a_flag(on):
    mail = to_operator(a_view(good_report()), consent="given" if on else "not_given", flagged=on)
    for body in (mail.html, mail.text):
        assert ("is flagged" in body) is on
        assert ("only for the report" in body) is not on


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("trouble", ProviderError)
def test_an_alert_names_the_provider_and_the_trouble(trouble, language):
    wording = CATALOG.wording(language)
    mail = alert_mail(f"perplexity.{trouble}", wording, BRAND, admin_url="https://a.example")
    assert "Perplexity" in mail.subject
    assert wording.plain(f"report.trouble.{trouble}") in mail.text
