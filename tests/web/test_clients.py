import csv
import io
import re

import pytest

from audit.admin import access
from audit.audits.budget import Funds, reserve
from audit.audits.erasure import erase, plan_erasure, purge_expired
from audit.audits.states import fail
from audit.db.tables import UNFINISHED, Audit, ClientRun, State, Watch
from audit.schema.brief import Brief
from audit.schema.findings import Status
from tests.support.mail import OPERATOR, text_of
from tests.support.reports import (
    RIVALS,
    YOU,
    a_question,
    a_report,
    a_result,
    an_answer,
    bad_report,
    findings_with,
    unreadable_report,
)
from tests.support.service import SITE
from tests.support.stored import everything_stored

FORM = {"url": SITE, "pages": "50", "schedule": "weekly", "language": "en"}


@pytest.fixture
def harness(open_harness):
    return open_harness(operator_email=OPERATOR, review_mode=True, retention_days=10)


@pytest.fixture
def admin(harness):
    return harness.admin()


def add(admin, **fields):
    shown = admin.post("/admin/clients/new", **FORM | fields)
    cost = re.search(r'name="save" value="(\d+)"', shown.text)[1]
    return admin.post("/admin/clients/new", save=cost, **FORM | fields).location


def named_in(k, of=20, **more):
    answers = [an_answer(YOU if n < k else RIVALS[0]) for n in range(of)]
    questions = [
        a_question(f"Who is plumber {chr(97 + n)}?", each) for n, each in enumerate(answers)
    ]
    return a_report(questions=questions, **more)


def run(harness, *reports):
    """The first finishes the audit that is waiting, and each other follows a week later."""
    for report in reports:
        waiting = [audit.id for audit in harness.rows(Audit) if audit.state in UNFINISHED]
        [audit_id] = waiting or harness.days_pass(7)
        harness.finish(audit_id, report)


def test_a_client_is_saved_only_after_its_cost_is_shown_and_is_audited_at_once(
    models, open_harness
):
    harness = open_harness()
    admin, questions = harness.admin(), "Who fixes taps?\nWho fits boilers?"
    costs = [
        admin.post("/admin/clients/new", **FORM, questions=each).text for each in ("", questions)
    ]
    usual, own = (int(re.search(r'name="save" value="(\d+)"', each)[1]) for each in costs)
    assert 0 < own < usual
    admin.post("/admin/clients/new", **FORM, save=own)
    assert harness.rows(Watch) == []

    add(admin, questions=questions, spellings="HP Leeds", trade="bakery", town="Sheffield")
    [audit] = harness.rows(Audit)
    assert (audit.pages, audit.trade, audit.by_admin) == (50, "bakery", True)
    brief = Brief.of_column(audit.brief)
    assert (len(brief.questions), brief.spellings) == (2, ("HP Leeds",))


def test_the_form_starts_from_a_lead_and_offers_our_questions(harness, admin):
    form = admin.read(f"/admin/clients/new?audit={harness.finished_audit()}")
    assert all(each in form for each in (SITE, 'value="plumber" selected', 'value="Leeds'))
    offered = admin.post(
        "/admin/clients/new", **FORM, trade="plumber", town="Sheffield", suggest="1"
    )
    assert "plumber in Sheffield?" in offered.text


def test_uploaded_questions_join_the_pasted_ones(admin):
    file = io.BytesIO(b"Question;Topic\n" + b"Who fits boilers?;Heat\n" * 9000), "questions.csv"
    reply = admin.post("/admin/clients/new", **FORM, questions="Who fixes taps?", file=file)
    assert "Who fixes taps?\nWho fits boilers?</textarea>" in reply.text


@pytest.mark.parametrize(
    ("field", "typed", "said"),
    [
        ("questions", "Call 020 7946 0958?", "phone_number"),
        ("questions", "\n".join(f"Who is number {n}?" for n in range(101)), "from 0 to 100"),
        ("town", "Springfield", "Springfield, Illinois"),
        ("rivals", SITE, "the site being audited"),
        ("pages", "0", "from 1 to"),
    ],
    ids=["refused", "too many", "namesakes", "own site", "no pages"],
)
def test_a_bad_field_says_why_and_keeps_its_text(harness, admin, field, typed, said):
    reply = admin.post("/admin/clients/new", **FORM | {field: typed}, save="0")
    assert (reply.status_code, said in reply.text, typed in reply.text) == (422, True, True)
    assert harness.rows(Watch) == []


def test_a_run_that_was_missed_for_weeks_happens_once(harness, admin):
    add(admin)
    run(harness, a_report())
    assert harness.days_pass(6) == []
    [started] = harness.days_pass(30)
    assert harness.days_pass(0) == [started]


@pytest.mark.parametrize(("now", "said"), [(7, "may be chance"), (18, "rise is too large")])
def test_a_change_is_called_real_only_when_the_figures_support_it(harness, admin, now, said):
    page = add(admin)
    run(harness, named_in(4), named_in(now))
    assert said in admin.read(page)


def test_the_operator_gets_one_mail_when_a_site_breaks_or_falls(harness, admin):
    page, sent = add(admin), []
    worse = findings_with(a_result("mobile_viewport", Status.FAIL))
    reports = [named_in(18), unreadable_report(), unreadable_report(), named_in(18)]
    reports += [
        named_in(18, findings=worse),
        named_in(2, findings=worse),
        bad_report(),
        bad_report(),
    ]
    for report in reports:
        run(harness, report)
        sent.append(len(harness.mails()))
    assert sent == [0, 1, 1, 1, 2, 3, 4, 4]
    assert page in text_of(harness.mails(OPERATOR)[-1])
    assert {audit.state for audit in harness.rows(Audit)} == {State.PUBLISHED}


def test_those_who_need_attention_come_first(harness, admin):
    add(admin, url="a.example")
    run(harness, a_report())
    add(admin, url="b.example")
    [failing] = [audit for audit in harness.rows(Audit) if audit.state in UNFINISHED]
    fail(harness.service, failing.id, 1)
    listed = admin.read("/admin/clients")
    assert listed.index("b.example") < listed.index("Audit failed") < listed.index("a.example")


def test_charts_outlast_retention_and_go_with_erasure(harness, admin):
    page = add(admin, rivals="zorblex.example")
    run(harness, *[a_report()] * 5)
    purge_expired(harness.service)
    rows = list(csv.reader(io.StringIO(admin.get(f"{page}/score.csv").text)))
    assert (len(harness.rows(Audit)), len(rows)) == (2, 1 + 5)

    erase(harness.service, plan_erasure(harness.service, "zorblex.example"))
    assert "zorblex" not in everything_stored(harness.database)
    erase(harness.service, plan_erasure(harness.service, SITE))
    assert (harness.rows(Watch), harness.rows(ClientRun)) == ([], [])


def test_neither_budget_nor_queue_is_shared_with_visitors(open_harness):
    harness = open_harness(daily_budget=1, client_budget=1, queue_size=1)
    add(harness.admin())
    assert not harness.audit(harness.browser().submit().location).by_admin
    with harness.database.write() as session:
        funds = [
            reserve(session, harness.settings, f"job {n}", 900_000, by_admin=by_admin)
            for n, by_admin in enumerate((True, False, True, False))
        ]
    assert funds == [Funds.RESERVED] * 2 + [Funds.SPENT] * 2


def test_a_client_can_be_changed_and_removed(harness, admin):
    page = add(admin)
    assert "already a client" in admin.post("/admin/clients/new", **FORM).text
    assert re.findall(r'\S+" (?:selected|checked)', admin.read(f"{page}/edit")) == [
        'value="weekly" selected',
        'value="en" selected',
    ]
    admin.post(f"{page}/edit", **FORM | {"schedule": "monthly", "url": "other.example"}, save="0")
    [watch] = harness.rows(Watch)
    assert (watch.days, len(harness.rows(Audit))) == (30, 1)
    admin.confirm(f"{page}/remove", admin.get(f"{page}/remove"))
    assert harness.rows(Watch) == []


def test_the_api_lists_clients_and_their_history(harness, admin):
    add(admin)
    run(harness, named_in(4), named_in(9))
    key = {"Authorization": f"Bearer {access.create_api_key(harness.service, 'crm')}"}
    [client] = admin.get("/api/v1/clients", headers=key).json["clients"]
    runs = admin.get(f"/api/v1/clients/{client['id']}/history", headers=key).json["runs"]
    assert (client["url"], [each["overall"]["named"]["k"] for each in runs]) == (SITE, [4, 9])


def test_erasure_finds_a_client_or_its_rival_before_any_run(harness, admin):
    admin.post("/admin/pause", paused="yes")
    add(admin, rivals="zorblex.example")
    for typed, word in (("zorblex.example", "zorblex"), (SITE, "hartley")):
        plan = plan_erasure(harness.service, typed)
        assert plan
        erase(harness.service, plan)
        assert word not in everything_stored(harness.database)


def test_a_refused_question_is_explained_in_the_admins_language(admin):
    reply = admin.post("/admin/clients/new?lang=fr", **FORM, questions="Qui ?\nLe 020 7946 0958 ?")
    assert "2 ne peut pas être posée" in reply.text


def test_a_client_that_cannot_start_says_so_and_leaves_nothing_when_removed(harness, admin):
    admin.post("/admin/pause", paused="yes")
    page = add(admin)
    assert "unless audits are paused" in admin.read(page)
    admin.confirm(f"{page}/remove", admin.get(f"{page}/remove"))
    assert "hartley" not in everything_stored(harness.database)


def test_erasure_says_which_clients_it_takes(harness, admin):
    add(admin, url="old-name.example")
    harness.keep_urls(harness.rows(Audit)[0].id, SITE)
    shown = admin.post("/admin/erase", text=SITE)
    assert "old-name.example" in shown.text.partition("These clients go too")[2]
    admin.confirm("/admin/erase", shown, text=SITE)
    assert "old-name" not in everything_stored(harness.database)
