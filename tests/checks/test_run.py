from dataclasses import replace

from audit.checks.run import all_checks, run_check
from audit.schema.findings import Status
from audit.schema.profile import Profile
from tests.support.facts import a_site, an_inner_page, results_of
from tests.support.pages import a_page


def test_findings_are_grouped_by_cause_with_their_pages():
    limits = [20, 0, 30]
    inner = (an_inner_page(f"/{limit}", snippet_limit=limit) for limit in limits)
    site = a_site(a_page(), *inner, an_inner_page("/hidden", noindex_tag=True))
    result = run_check(all_checks()["snippets"], site, Profile())
    assert [(cause.outcome, cause.pages, cause.numbers) for cause in result.causes] == [
        ("forbidden", (3,), {}),
        ("short", (2, 4), {"length": 20}),
        ("allowed", (1,), {}),
    ]
    assert (result.status, result.judged, result.credit) == (Status.FAIL, 4, 0.5)


def test_a_check_that_does_not_apply_earns_nothing_and_loses_nothing():
    result = run_check(all_checks()["snippets"], a_site(a_page(noindex_tag=True)), Profile())
    assert (result.status, result.credit, result.causes) == (Status.NOT_APPLICABLE, None, ())


def test_a_crash_is_not_measured_and_is_logged_without_its_message(caplog):
    def crash(site, _):
        raise ValueError(site.pages[0].url)

    result = run_check(replace(all_checks()["snippets"], judge=crash), a_site(), Profile())
    assert (result.status, result.credit) == (Status.NOT_MEASURED, None)
    assert "ValueError" in caplog.text and "shop.example" not in caplog.text


def test_every_check_runs_on_a_plain_site(caplog):
    results = results_of(a_site(a_page(), an_inner_page("/a")), Profile())
    assert [result.check for result in results] == list(all_checks())
    assert not caplog.text


def test_nothing_is_judged_on_a_site_that_was_not_read():
    assert results_of(replace(a_site(), pages=()), Profile()) == ()
