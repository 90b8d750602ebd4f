from audit.audits.rerendering import rerender
from tests.support.mail import text_of
from tests.support.reports import no_key_report
from tests.support.service import VISITOR

NOTE = "Ring me.\r\n<script>alert(1)</script>"


def test_a_note_and_a_finding_set_aside_are_for_one_report_and_change_no_score(open_harness):
    harness, report = open_harness(review_mode=True), no_key_report()
    link, others = harness.finished(report=report), harness.submit(email="other@example.net").link
    admin, first = harness.admin(), report.priorities[0]
    admin.post(f"/admin/remarks/{link}", note=NOTE, aside=[first, "made_up"])
    admin.confirm(f"/admin/audits/{link}/publish", admin.get(f"/admin/audits/{link}/publish"))
    rerender(harness.service, [harness.audit(link).id])

    page, document = admin.get(f"/r/{link}").text, admin.get(f"/r/{link}.json").json
    assert all(each in page for each in ("A note from siteaudit", "&lt;script&gt;", "Set aside by"))
    assert f'id="check-{first}"' not in page
    assert (document["score"], document["set_aside"]) == (report.score, [first])
    assert [step["check"] for step in document["plan"]] == list(report.priorities[1:4])
    assert document["plan"][0]["score_after"] < report.plan[1].score_after
    assert "<script>" not in harness.mails(VISITOR)[0].get_body(("html",)).get_content()
    assert "Ring me." in text_of(harness.mails(VISITOR)[0])
    assert "Ring me." not in admin.read(f"/r/{others}") + text_of(
        harness.mails("other@example.net")[0]
    )


def test_a_note_that_is_too_long_is_refused_and_kept(harness):
    reply = harness.admin().post(f"/admin/remarks/{harness.finished()}", note="x" * 5000)
    assert (reply.status_code, "x" * 5000 in reply.text) == (422, True)
