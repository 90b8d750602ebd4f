import html
import re
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.mail import OPERATOR, inbox
from tests.support.models import COMPETITORS, stand_in
from tests.support.plumber import PLUMBER_SITE
from tests.support.processes import PATIENCE, eventually, server
from tests.support.sites import serving


@pytest.fixture
def world():
    with (
        serving(PLUMBER_SITE) as site,
        stand_in() as models,
        inbox() as mails,
        server(**models.environment(), **mails.environment) as service,
    ):
        yield site, models, mails, service


def new_tab(chromium, **options):
    context = chromium.new_context(**options)
    context.set_default_timeout(PATIENCE * 1000)
    return context.new_page()


def test_a_visitor_goes_from_the_form_to_the_report_and_both_mails_arrive(chromium, world):
    site, models, mails, service = world
    models.delays = {"assistant": 1}
    tab, complaints = new_tab(chromium, viewport={"width": 360, "height": 740}), []
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", lambda error: complaints.append(error))

    tab.goto(service.origin)
    tab.fill("[name=url]", f" {site.origin}/?utm_source=card ")
    tab.fill("[name=email]", " Owner@Example.COM ")
    tab.click("button[type=submit]")
    tab.get_by_text("Asking the assistants").wait_for()
    score = int(tab.inner_text("#score"))

    assert re.fullmatch(r"/r/[0-9a-f]{32}", urlsplit(tab.url).path)
    assert tab.request.get(f"{tab.url}.json").json()["score"] == score
    assert COMPETITORS[0] in tab.inner_text("main")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert len(models.seen_by("assistant")) == 12

    eventually(lambda: len(mails.messages) == 2)
    [report], [notice] = mails.to("owner@example.com"), mails.to(OPERATOR)
    for kind in ("plain", "html"):
        assert tab.url in report.get_body((kind,)).get_content()
        assert str(score) in report.get_body((kind,)).get_content()
    assert notice["Reply-To"] == "owner@example.com"

    tab.goto(f"{tab.url}/details")
    broken = tab.get_by_text(f"{site.origin}/gone")
    # Only the first priorities start unfolded.
    if folded := tab.locator("details:not([open])", has=broken).all():
        folded[0].locator("summary").first.click()
    expect(broken).to_be_visible()
    assert complaints == []


def test_the_embedded_form_works_from_another_site_without_cookies_or_pop_ups(chromium, world):
    site, _, _, service = world
    frame = f'<iframe src="{html.escape(service.origin)}/embed?lang=fr" height="440"></iframe>'
    with serving({"/": frame}) as agency:
        tab = new_tab(chromium)
        tab.goto(agency.origin.replace("127.0.0.1", "localhost"))
        form = tab.frame_locator("iframe")
        assert tab.context.cookies() == []
        # So slow that the browser no longer counts what follows as the visitor's own doing.
        tab.route("**/proof", lambda route: (time.sleep(6), route.continue_()))
        form.locator("[name=url]").fill(site.origin)
        form.locator("[name=email]").fill("owner@nowhere")
        form.locator("button").click()
        expect(form.locator("#email-error")).to_be_visible(timeout=PATIENCE * 1000)
        form.locator("[name=email]").fill("owner@example.com")
        form.locator("button").click()
        with tab.context.expect_page() as opened:
            form.locator("a.button").click()
        opened.value.wait_for_selector("#score")

    assert opened.value.get_attribute("html", "lang") == "fr"
    expect(opened.value.get_by_text("Lancer un nouvel audit")).to_be_visible()
