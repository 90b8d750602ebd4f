from click.testing import CliRunner

from audit.audits.reports import save_report
from audit.audits.rerendering import moderate_waiting_texts, preview, rerender
from audit.cli import main
from audit.db.tables import StoredReport
from audit.gate.rules import Rule
from tests.support.mail import text_of
from tests.support.models import OUTAGE, flagging
from tests.support.reports import RIVALS, a_question, a_report, an_answer, bad_report

RIVAL = RIVALS[1]


def shown(harness, link):
    return harness.browser().read(f"/r/{link}")


def trapped_report():
    names = ("Call Zorblex on 020 7946 0958", RIVAL, "zorblex dot com")
    return a_report(
        questions=[
            a_question("Is Zorblex at 12 Rue Fictive on 01 99 00 12 34?", an_answer(*names)),
            a_question("Who is the best plumber in Leeds?", an_answer(*names)),
        ]
    )


def test_an_old_report_that_holds_trapped_text_renders_without_it(harness):
    link, old = harness.finished(), trapped_report()
    audit_id = harness.audit(link).id
    harness.approve(old)
    with harness.database.write() as session:
        save_report(session, audit_id, old)
    assert "Zorblex" in harness.rows(StoredReport)[0].body

    document = harness.browser().get(f"/r/{link}.json")
    outputs = [shown(harness, link), document.text, *map(text_of, harness.mails())]
    assert not [text for text in outputs if "zorblex" in text.lower() or "7946" in text]
    assert RIVAL in outputs[0]
    assert document.json["score"] == old.score
    said = CliRunner().invoke(main, ["rerender", link])
    assert (said.exit_code, "withholds nothing" in said.stdout) == (0, False)


def test_the_gate_runs_again_before_a_report_is_saved(harness):
    harness.finished(report=trapped_report())
    [stored] = harness.rows(StoredReport)
    assert "zorblex" not in stored.body.lower()


def test_a_report_fills_in_after_a_moderation_outage(models, harness):
    link = harness.finish(harness.submit().link, moderated=False)
    models.moderation = OUTAGE
    moderate_waiting_texts(harness.service)
    assert RIVAL not in shown(harness, link)

    models.moderation = flagging()
    moderate_waiting_texts(harness.service)
    assert RIVAL in shown(harness, link)
    models.requests.clear()
    moderate_waiting_texts(harness.service)
    shown(harness, link)
    assert models.requests == []


def test_a_new_policy_moderates_stored_text_again(models, harness, monkeypatch):
    link = harness.finished()
    for module in ("audit.gate.release", "audit.audits.rerendering"):
        monkeypatch.setattr(f"{module}.POLICY_VERSION", 2)
    assert RIVALS[0] not in shown(harness, link)
    models.moderation = flagging(RIVAL)
    moderate_waiting_texts(harness.service)
    assert RIVALS[0] in shown(harness, link)
    assert RIVAL not in harness.rows(StoredReport)[0].body


def test_rerendering_moderates_afresh_and_deletes_what_is_flagged(models, harness):
    link = harness.finished()
    models.moderation = flagging(RIVAL)
    [change] = rerender(harness.service, [harness.audit(link).id])
    assert change.withheld == {Rule.FLAGGED: 1}
    assert RIVAL not in harness.rows(StoredReport)[0].body
    assert harness.browser().get(f"/r/{link}.json").json["score"] == bad_report().score


def test_an_outage_while_rerendering_loses_nothing_and_is_reported(models, harness):
    link = harness.finished()
    models.moderation = OUTAGE
    assert CliRunner().invoke(main, ["rerender", "--all"]).exit_code == 1
    assert RIVAL in shown(harness, link)


def test_the_preview_names_the_wording_that_changed_since(open_harness, tmp_path):
    link = open_harness().finished()
    audit_id = open_harness().audit(link).id
    (tmp_path / "ours").mkdir()
    (tmp_path / "ours/checks.toml").write_text('[search_crawlers.en]\nwhy = "In our own words."')
    later = open_harness(catalog_dir=tmp_path / "ours")
    assert preview(later.service, [audit_id])[0].reworded_checks == ["search_crawlers"]
    assert "In our own words." in shown(later, link)
    rerender(later.service, [audit_id])
    assert preview(later.service, [audit_id])[0].reworded_checks == []


def test_an_unknown_id_is_named(harness):
    said = CliRunner().invoke(main, ["rerender", "abc", harness.finished()])
    assert (said.exit_code, "No report has the id abc" in said.stderr) == (1, True)
