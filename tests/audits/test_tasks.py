import base64
import hmac
import json
from types import SimpleNamespace

import pytest
from standardwebhooks import Webhook

from audit.audits.reports import keep_step
from audit.db.tables import Task, TaskState, now
from audit.schema.trail import Call
from tests.support.mail import OPERATOR, inbox
from tests.support.processes import free_port
from tests.support.service import VISITOR
from tests.support.sites import Reply, serving


def test_an_smtp_outage_loses_nothing(open_harness):
    port = free_port()
    harness = open_harness(smtp_url=f"smtp://127.0.0.1:{port}", operator_email=OPERATOR)
    harness.finished()
    for _ in range(3):
        harness.do_tasks()
    assert all(task.due_at > now() for task in harness.rows(Task))
    with inbox(port) as mails:
        harness.do_tasks()
        harness.do_tasks()
    assert sorted(message["To"] for message in mails.messages) == [OPERATOR, VISITOR]


@pytest.fixture
def crm():
    """Refuses the first call that it gets."""

    def receive(handler):
        body = handler.rfile.read(int(handler.headers["Content-Length"]))
        receiver.calls.append((dict(handler.headers), body))
        return Reply(status=500 if len(receiver.calls) == 1 else 200)

    receiver = SimpleNamespace(calls=[])
    with serving({"/hook": receive}) as site:
        receiver.url = f"{site.origin}/hook"
        yield receiver


def test_the_webhook_is_signed_and_tried_until_it_is_taken(open_harness, crm):
    harness = open_harness(webhook_url=crm.url, webhook_secret="shared")
    link = harness.finished(consent=True)
    for _ in range(3):
        harness.do_tasks()

    (first, _), (headers, body) = crm.calls
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = base64.b64encode(hmac.digest(b"shared", signed, "sha256")).decode()
    assert headers["webhook-signature"] == f"v1,{signature}"
    assert first["webhook-id"] == headers["webhook-id"]
    sent = json.loads(body)
    assert (sent["id"], sent["lead"]["email"], sent["lead"]["consent"]) == (link, VISITOR, True)


def test_the_crm_hears_of_each_change_signed_as_the_official_library_expects(open_harness, crm):
    secret = "whsec_" + base64.b64encode(bytes(range(32))).decode()
    harness = open_harness(webhook_url=crm.url, webhook_secret=secret)
    harness.finished(consent=True)
    page = harness.mailed_link("m")
    for choice in ("no_contact", "unsubscribe"):
        harness.do_tasks()
        harness.browser().post(page, choice=choice)
    harness.do_tasks()

    events = [Webhook(secret).verify(body, headers) for headers, body in crm.calls[2:]]
    told = [(e["change"], e["lead"]["consent"], e["lead"]["unsubscribed"]) for e in events]
    assert told == [("withdrawn", False, False), ("unsubscribed", False, True)]
    assert {(e["type"], e["lead"]["email"]) for e in events} == {("contact.updated", VISITOR)}


def test_an_error_that_needs_the_operator_alerts_them_once_a_day(open_harness):
    harness = open_harness(operator_email=OPERATOR)
    for number, trouble in enumerate(("no_quota", "no_quota", "timed_out")):
        audit_id = harness.submit(f"https://site{number}.example/", None).audit_id
        call = Call(role="assistant", provider="openai", model="m", trouble=trouble)
        with harness.database.write() as session:
            keep_step(session, audit_id, 1, "ask", [call])
        harness.finish(audit_id)
        assert harness.audit(audit_id).incomplete == (None if number == 2 else trouble)
    assert len(harness.mails(OPERATOR)) == 1


def test_a_mailbox_that_does_not_exist_is_not_tried_again(open_harness):
    with inbox() as mails:
        mails.on_recipient = lambda: "550 5.1.1 No such user"
        harness = open_harness(smtp_url=f"smtp://127.0.0.1:{mails.port}", operator_email=OPERATOR)
        harness.finished()
        harness.do_tasks()
    assert {task.state for task in harness.rows(Task)} == {TaskState.REFUSED}
