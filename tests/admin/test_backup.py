import pytest
from click.testing import CliRunner

from audit.admin import access
from audit.admin.backup import BackupError, back_up, restore
from audit.cli import main
from audit.db.tables import now
from tests.support.service import Harness
from tests.support.stored import everything_stored

CHANGED_BY_IT = ("admin_action", "key_value")


def rows(harness):
    return sorted(everything_stored(harness.database, apart_from=CHANGED_BY_IT).splitlines())


def test_a_backup_carries_everything_to_another_database_and_back(harness, tmp_path):
    elsewhere = Harness(state_dir=tmp_path / "elsewhere", database_url=None)
    audit_id = elsewhere.finished()
    link = elsewhere.mailed_link("m")
    back_up(elsewhere.settings, tmp_path / "there")
    restore(harness.settings, tmp_path / "there")
    back_up(harness.settings, tmp_path / "back")
    last = Harness(state_dir=tmp_path / "last", database_url=None)
    restore(last.settings, tmp_path / "back")

    assert rows(last) == rows(elsewhere)
    restarted = Harness(state_dir=tmp_path / "last", database_url=None).browser()
    assert restarted.get(link).status_code == 200
    assert 'id="score"' in harness.browser().get(f"/r/{audit_id}").text


def test_a_command_under_the_wrong_settings_does_not_back_up_a_new_empty_database():
    result = CliRunner().invoke(main, ["backup", "file"])
    assert (result.exit_code, "there is no database" in result.stderr) == (2, True)


def test_an_unfinished_audit_gets_a_new_job_after_a_restore(harness, tmp_path):
    before = harness.audit(harness.submit().audit_id)
    back_up(harness.settings, tmp_path / "backup")
    restored = Harness(state_dir=tmp_path / "restored", database_url=None)
    restore(restored.settings, tmp_path / "backup")
    assert restored.audit(before.id).job != before.job


def test_a_restore_names_what_must_be_repeated_and_ends_admin_sessions(harness, tmp_path):
    harness.finished()
    access.create_api_key(harness.service, "old-crm")
    admin = harness.admin()
    back_up(harness.settings, tmp_path / "backup")
    place = {"SITEAUDIT_STATE_DIR": str(tmp_path / "restored"), "SITEAUDIT_DATABASE_URL": None}
    said = CliRunner().invoke(main, ["restore", str(tmp_path / "backup")], env=place).stdout
    assert all(word in said for word in ("old-crm", "erase", "unsubscri", f"{now():%F}"))

    thief = Harness(state_dir=tmp_path / "restored", database_url=None).browser()
    thief.client.set_cookie("siteaudit_admin", admin.client.get_cookie("siteaudit_admin").value)
    assert thief.get("/admin/").status_code == 303


def test_nothing_is_ever_overwritten(harness, tmp_path):
    harness.finished()
    back_up(harness.settings, tmp_path / "backup")
    with pytest.raises(BackupError, match="exists"):
        back_up(harness.settings, tmp_path / "backup")
    with pytest.raises(BackupError, match="already holds audits"):
        restore(harness.settings, tmp_path / "backup")


@pytest.mark.parametrize("content", [b"", b"name,email\n" * 100])
def test_a_file_that_is_no_backup_is_refused(harness, tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(BackupError, match="not a siteaudit backup"):
        restore(harness.settings, tmp_path / "file")
