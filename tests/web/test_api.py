import pytest

from audit.admin import access
from audit.profile.towns import town
from audit.report.document import Document


@pytest.fixture
def api(harness):
    client = harness.app.test_client()
    key = access.create_api_key(harness.service, "crm")
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
    return client


def test_an_audit_is_submitted_polled_and_its_fix_list_fetched(harness, api):
    accepted = api.post("/api/v1/audits", json={"url": "Example.com", "language": "fr"})
    assert (accepted.status_code, accepted.json["state"]) == (202, "queued")
    assert api.get(f"{accepted.location}/fix-list.csv").status_code == 409

    harness.finish(accepted.json["id"])
    report = api.get(accepted.location).json["report"]
    assert report == api.get(f"/r/{accepted.json['id']}.json").json
    assert report.keys() == Document.model_fields.keys()
    assert "À corriger" in api.get(f"{accepted.location}/fix-list.csv").text
    assert harness.mails() == []


def test_a_key_lists_its_own_audits_page_by_page(harness, api, monkeypatch):
    monkeypatch.setattr("audit.web.api.PAGE_SIZE", 2)
    harness.submit()
    made = [api.post("/api/v1/audits", json={"url": f"site{n}.example"}).json["id"] for n in "abc"]
    first = api.get("/api/v1/audits").json
    second = api.get(f"/api/v1/audits?after={first['next']}").json
    assert [audit["id"] for audit in first["audits"] + second["audits"]] == made[::-1]
    assert second["next"] is None


@pytest.mark.parametrize(
    ("body", "status", "error"),
    [
        ({}, 400, "bad_request"),
        ({"url": "example.com", "depth": 9}, 400, "bad_request"),
        ({"url": "ftp://example.com"}, 422, "url_not_web"),
        ({"url": "http://127.0.0.1/"}, 422, "url_not_public"),
        ({"url": "example.com", "trade": "wizard"}, 422, "unknown_trade"),
        ({"url": "example.com", "country": "Narnia"}, 422, "unknown_country"),
        ({"url": "example.com", "questions": ["Ring 020 7946 0958?"]}, 422, "refused_question"),
        ({"url": "example.com", "town": "Springfield"}, 422, "unknown_town"),
    ],
)
def test_a_bad_request_gets_a_closed_code(api, body, status, error):
    reply = api.post("/api/v1/audits", json=body)
    assert (reply.status_code, reply.json["error"]) == (status, error)


def test_a_country_picks_among_namesakes_and_is_kept_with_the_audit(harness, api):
    asked = {"url": "example.com", "town": "Perth", "country": "uk"}
    audit = harness.audit(api.post("/api/v1/audits", json=asked).json["id"])
    assert (audit.country, town(audit.town).country) == ("GB", "GB")


def test_asking_again_in_another_language_changes_the_language(harness, api):
    for language in ("en", "fr"):
        accepted = api.post("/api/v1/audits", json={"url": "example.com", "language": language})
    harness.finish(accepted.json["id"])
    assert "À corriger" in api.get(f"{accepted.location}/fix-list.csv").text


def test_a_revoked_key_stops_working(harness, api):
    access.revoke_api_key(harness.service, "crm")
    assert api.get("/api/v1/audits").status_code == 401


def test_the_openapi_document_covers_every_route(harness, api):
    described = api.get("/api/v1/openapi.json").json["paths"]
    routes = {
        rule.rule.removeprefix("/api/v1").replace("<link>", "{id}").replace("<client_id>", "{id}")
        for rule in harness.app.url_map.iter_rules()
        if rule.rule.startswith("/api/")
    }
    assert routes == {*described, "/openapi.json"}
