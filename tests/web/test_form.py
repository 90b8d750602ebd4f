import html
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import altcha
import pytest

from audit.audits.urls import find_site
from audit.db.tables import Audit, Contact, Hit, Request, now
from tests.support.reports import bad_report, unreadable_report
from tests.support.service import SITE, VISITOR


def proof_for(browser):
    challenge = altcha.Challenge.from_dict(browser.get("/proof").json)
    return altcha.Payload(challenge, altcha.solve_challenge(challenge)).to_base64()


@pytest.fixture
def guarded(open_harness, monkeypatch):
    monkeypatch.setattr("audit.web.form.PROOF_ROUNDS", 1)
    return open_harness(proof_of_work=True)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Example.COM ", "https://example.com/"),
        ("www.example.com/page?utm=x", "https://www.example.com/page"),
        ("café-crème.fr", "https://xn--caf-crme-60ag.fr/"),
    ],
)
def test_an_address_is_taken_as_people_type_it(harness, typed, url):
    reply = harness.browser().submit(typed)
    assert find_site(harness.service, harness.audit(reply.location).site_id).url == url


def test_each_bad_field_gets_its_message_in_the_visitors_language_and_keeps_its_text(harness):
    french = {"Accept-Language": "fr-CA,en;q=0.5"}
    reply = harness.browser().post("/", french, url='"><b>boulangerie', email="moi@")
    assert reply.status_code == 422
    assert 'id="url-error"' in reply.text
    assert "Ce n’est pas une adresse e-mail complète" in reply.text
    assert 'value="&#34;&gt;&lt;b&gt;boulangerie"' in reply.text
    assert harness.rows(Audit) == []


@pytest.mark.parametrize("url", ["http://127.0.0.1/", "http://localhost/", "http://[::1]/"])
def test_a_local_address_is_refused_at_the_form(harness, url):
    assert harness.browser().submit(url).status_code == 422


@pytest.mark.parametrize("url", ["93.184.216.34", "[2606:2800:220::1]"])
def test_an_ip_address_is_refused_at_the_form(harness, url):
    reply = harness.browser().submit(url)
    assert (reply.status_code, "not its IP address" in reply.text) == (422, True)


def test_a_form_without_its_token_is_shown_again_with_its_text(harness):
    reply = harness.app.test_client().post("/", data={"url": SITE, "email": VISITOR})
    assert (reply.status_code, VISITOR in reply.text, harness.rows(Audit)) == (400, True, [])


def test_the_honeypot_refuses(harness):
    assert harness.browser().submit(fax="555").status_code == 400


@pytest.mark.parametrize(
    ("origin", "status"), [("http://localhost:8000", 303), ("https://elsewhere.example", 400)]
)
def test_the_embedded_form_is_taken_only_from_our_own_frame(harness, origin, status):
    fields = {"url": SITE, "email": VISITOR}
    reply = harness.app.test_client().post("/embed", data=fields, headers={"Origin": origin})
    assert reply.status_code == status


def test_the_framed_form_answers_in_the_frame_and_hands_the_report_to_a_new_tab(harness):
    frame, ours = harness.app.test_client(use_cookies=False), {"Sec-Fetch-Site": "same-origin"}
    fields = {"url": SITE, "email": "owner@", "framed": "1"}
    refused = frame.post("/embed", data=fields, headers=ours)
    assert (refused.status_code, 'id="email-error"' in refused.text) == (422, True)
    assert refused.headers["Content-Security-Policy"].endswith("frame-ancestors *")

    accepted = frame.post("/embed", data=fields | {"email": VISITOR}, headers=ours)
    opens = html.unescape(re.search(r'href="(/r/[^"]+)" target="_blank"', accepted.text)[1])
    harness.finish(harness.rows(Request)[0].link)
    assert "Run a fresh audit" in harness.browser().read(opens)


def test_only_the_embedded_form_may_be_framed(open_harness):
    browser = open_harness(embed_origins="https://agency.example").browser()
    policy = {
        path: browser.get(path).headers["Content-Security-Policy"] for path in ("/", "/embed")
    }
    assert policy["/"].endswith("frame-ancestors 'none'")
    assert policy["/embed"].endswith("frame-ancestors https://agency.example")


@pytest.mark.parametrize("proof", ["", "e30=", "not base64", "W10="])
def test_a_form_without_real_proof_of_work_is_refused(guarded, proof):
    assert guarded.browser().submit(proof=proof).status_code == 400


def test_a_proof_of_work_buys_one_request(guarded):
    browser = guarded.browser()
    proof = proof_for(browser)
    assert browser.submit(proof=proof).status_code == 303
    assert browser.submit(email="other@example.com", proof=proof).status_code == 400
    assert len(guarded.rows(Request)) == 1


def test_a_spent_proof_does_not_tell_who_else_asked(guarded):
    guarded.submit(email="earlier@example.com")
    browser = guarded.browser()
    proof = proof_for(browser)
    browser.submit(proof=proof)
    assert browser.submit(email="earlier@example.com", proof=proof).status_code == 400


def test_a_double_click_makes_one_audit_and_one_lead(guarded):
    browser = guarded.browser()
    proof = proof_for(browser)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: guarded.browser().submit(proof=proof), range(6)))
    assert {reply.location for reply in replies} == {f"/r/{guarded.rows(Request)[0].link}"}
    assert len(guarded.rows(Request)) == 1


def test_consent_is_recorded_only_when_given(harness):
    harness.browser().submit(email="no@example.com")
    harness.browser().submit(email="yes@example.com", consent="on")
    assert [each.email for each in harness.rows(Contact) if each.consented_at] == [
        "yes@example.com"
    ]


def test_asking_again_while_it_runs_sends_no_second_mail(harness):
    for _ in range(2):
        path = harness.browser().submit().location
    harness.finish(path)
    assert len(harness.mails(VISITOR)) == 1


@pytest.mark.parametrize(
    ("report", "changes", "is_reused"),
    [
        (bad_report, {}, True),
        (unreadable_report, {}, False),
        (bad_report, {"created_at": now() - timedelta(hours=25)}, False),
        (bad_report, {"incomplete": "bad_key"}, False),
    ],
)
def test_only_a_recent_whole_audit_is_reused(harness, report, changes, is_reused):
    first = harness.audit(harness.finished(report=report()))
    harness.change(first, **changes)
    assert (harness.submit(email="second@example.com").audit_id == first.id) is is_reused


def statuses(*replies):
    return [reply.status_code for reply in replies]


def test_a_client_is_limited_by_its_ipv6_prefix(open_harness):
    harness = open_harness(audits_per_client=1)
    addresses = ("2001:db8:0:1::1", "2001:db8:0:ff::2", "2001:db8:0:100::1")
    assert statuses(*(harness.browser(each).submit() for each in addresses)) == [303, 429, 303]


def test_ipv4_clients_on_an_ipv6_socket_are_told_apart(open_harness):
    harness = open_harness(audits_per_client=1)
    addresses = ("::ffff:192.0.2.1", "::ffff:192.0.2.2", "192.0.2.1")
    assert statuses(*(harness.browser(each).submit() for each in addresses)) == [303, 303, 429]


@pytest.mark.parametrize(("proxies", "expected"), [(0, [303, 429, 429]), (1, [303, 429, 303])])
def test_only_a_configured_proxy_names_the_client(open_harness, proxies, expected):
    browser = open_harness(audits_per_client=1, trusted_proxies=proxies).browser()
    chains = ("192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2")
    replies = (browser.submit(headers={"X-Forwarded-For": chain}) for chain in chains)
    assert statuses(*replies) == expected


def test_by_default_only_a_proxy_on_this_machine_names_the_client(open_harness):
    harness = open_harness(audits_per_client=1)

    def visitors_through(peer):
        forwarded = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in (1, 2))
        return statuses(*(harness.browser(peer).submit(headers=each) for each in forwarded))

    assert visitors_through("127.0.0.1") == [303, 303]
    assert visitors_through("203.0.113.9") == [303, 429]


def test_a_recipient_is_limited_however_its_address_is_spelt(open_harness):
    browser = open_harness(audits_per_recipient=1).browser()
    spellings = ("ab@gmail.com", "A.B+x@googlemail.com", "abc@gmail.com")
    replies = (browser.submit(f"site{n}.example", each) for n, each in enumerate(spellings))
    assert statuses(*replies) == [303, 429, 303]


def test_a_domain_is_limited_across_its_pages_and_subdomains(open_harness):
    browser = open_harness(audits_per_domain=1).browser()
    urls = ("example.com", "www.example.com/a", "example.org")
    assert statuses(*map(browser.submit, urls)) == [303, 429, 303]


def test_made_up_tenants_do_not_evade_the_domain_limit(open_harness):
    browser = open_harness(audits_per_domain=1, audits_per_recipient=9).browser()
    assert statuses(*(browser.submit(f"example.com/~{n}") for n in range(6))) == [303] * 5 + [429]


def test_a_limit_ends_after_a_day(open_harness):
    harness = open_harness(audits_per_client=1)
    harness.browser().submit()
    for hit in harness.rows(Hit):
        harness.change(hit, at=now() - timedelta(hours=25))
    assert harness.browser().submit().status_code == 303


def test_a_full_queue_refuses_politely_and_costs_the_visitor_nothing(open_harness):
    harness = open_harness(queue_size=1, audits_per_client=1)
    waiting = harness.submit("https://example.org/")
    reply = harness.browser().submit()
    assert (reply.status_code, "try again in a few minutes" in reply.text) == (503, True)
    harness.finish(waiting.link)
    assert harness.browser().submit().status_code == 303


def test_the_pages_promise_a_mail_only_when_one_can_be_sent(open_harness):
    silent, mailing = open_harness(), open_harness(smtp_url="smtp://127.0.0.1", mail_from=VISITOR)
    assert ["we email you" in h.browser().get("/").text for h in (silent, mailing)] == [False, True]


def test_the_sample_report_is_linked_and_marked(harness):
    browser = harness.browser()
    assert 'href="/sample"' in browser.get("/").text
    assert "made-up" in browser.get("/sample").text.replace("made up", "made-up")
