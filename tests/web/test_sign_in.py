import re
from pathlib import Path

import pytest

from audit.admin import access
from audit.db.tables import KeyValue
from tests.support.service import PASSWORD


def test_there_is_no_default_password(harness):
    assert harness.browser().post("/admin/sign-in", password="").status_code == 403


def test_the_password_is_kept_only_as_a_hash(harness):
    harness.admin()
    assert not [row for row in harness.rows(KeyValue) if PASSWORD in row.value]


def test_guessing_is_throttled_for_that_client_alone(harness):
    access.set_password(harness.service, PASSWORD)
    guesser = harness.browser("192.0.2.1")
    for _ in range(access.GUESSES_PER_IP):
        assert guesser.post("/admin/sign-in", password="guess").status_code == 403
    assert guesser.post("/admin/sign-in", password=PASSWORD).status_code == 429
    assert harness.browser().post("/admin/sign-in", password=PASSWORD).status_code == 303


def test_signing_out_spoils_a_copied_cookie(harness):
    admin, thief = harness.admin(), harness.browser()
    thief.client.set_cookie("siteaudit_admin", admin.client.get_cookie("siteaudit_admin").value)
    assert thief.get("/admin/").status_code == 200
    admin.post("/admin/sign-out")
    assert thief.get("/admin/").status_code == 303


def test_cookies_are_secure_behind_https(open_harness):
    browser = open_harness(base_url="https://audit.example").browser()
    for reply in (browser.get("/"), browser.submit()):
        cookies = reply.headers.getlist("Set-Cookie")
        assert cookies
        assert all(flag in each for each in cookies for flag in ("Secure", "HttpOnly", "Lax"))


def test_strangers_cannot_lock_out_a_known_device_and_a_new_password_lifts_the_limit(
    harness, monkeypatch
):
    monkeypatch.setattr("audit.admin.access.GUESSES_BY_STRANGERS", 3)
    admin = harness.admin()
    admin.post("/admin/sign-out")
    for _ in range(access.GUESSES_PER_IP):
        harness.browser().post("/admin/sign-in", password="guess")
    assert harness.browser("192.0.2.1").post("/admin/sign-in", password=PASSWORD).status_code == 429
    assert admin.post("/admin/sign-in", password=PASSWORD).status_code == 303
    access.set_password(harness.service, PASSWORD)
    assert harness.browser().post("/admin/sign-in", password=PASSWORD).status_code == 303


def test_choosing_a_language_does_not_lengthen_the_session(harness):
    admin = harness.admin()
    before = admin.client.get_cookie("siteaudit_admin")
    admin.get("/admin/?lang=fr")
    assert admin.client.get_cookie("siteaudit_admin") == before
    assert before.max_age == 12 * 3600


@pytest.mark.parametrize(
    ("sign_in", "goes_to"),
    [(None, "/admin/?state=failed"), ("/admin/sign-in?next=//elsewhere.example", "/admin/")],
)
def test_signing_in_leads_back_to_where_the_admin_was_going(harness, sign_in, goes_to):
    access.set_password(harness.service, PASSWORD)
    browser = harness.browser()
    sign_in = sign_in or browser.get(goes_to).location
    assert browser.post(sign_in, password=PASSWORD).location == goes_to


def test_a_form_sent_after_the_session_ended_leads_to_sign_in(harness):
    reply = harness.browser().client.post("/admin/pause", follow_redirects=True)
    assert "Your session had ended" in reply.text


def test_the_hint_for_setting_a_password_names_a_command_that_exists(harness, monkeypatch):
    monkeypatch.setenv("PATH", "")
    command = re.search(r"<code>(\S+) admin-password", harness.browser().read("/admin/sign-in"))[1]
    assert Path(command).is_file()
