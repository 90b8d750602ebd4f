import pytest

from audit.admin import access
from audit.audits import incidents
from audit.audits.erasure import erase, plan_erasure
from audit.audits.rivals import StoredRivalCache, named_rivals
from audit.audits.running import run_audit
from audit.db.tables import CachedRival, Subject
from audit.site import owner_key
from tests.support.plumber import PLUMBER_SITE, page
from tests.support.service import SITE
from tests.support.sites import serving
from tests.support.stored import everything_stored


@pytest.fixture
def harness(open_harness):
    return open_harness(allow_networks="127.0.0.0/8", audits_per_domain=3)


@pytest.fixture
def compared(harness):
    """The owner's browser, their report's link, and the rival that they named."""
    with serving(PLUMBER_SITE) as site, serving({"*": page("Plumbers in Leeds")}) as rival:
        owner = harness.browser()
        first = harness.finished_for(owner, url=site.origin)
        path = owner.post(f"/r/{first}/again", rival=["", f" {rival.origin} ", ""]).location
        run_audit(harness.service, harness.audit(path).id, 1)
        yield owner, path, rival


def named(harness, path):
    with harness.database.read() as session:
        return named_rivals(session, harness.audit(path).id)


def test_a_rivals_url_is_only_in_the_private_details(harness, compared):
    owner, path, rival = compared
    assert len(owner.get(f"{path}.json").json["rivals"]["sites"]) == 1
    assert rival.origin not in owner.read(path) + owner.read(f"{path}.json")
    assert f"<code>{rival.origin}/</code>" in owner.read(f"{path}/details")
    assert f'value="{rival.origin}/"' in owner.read(f"{path}/rivals")


def test_named_rivals_hold_for_the_owners_next_audit_and_for_nobody_elses(harness, compared):
    owner, path, rival = compared
    site = owner.read(f"{path}/pages.csv").splitlines()[1].split(",")[1]
    stranger = harness.browser().submit(site, "stranger@example.net").location
    assert named(harness, stranger) == []

    again = owner.post(f"{path}/again").location
    run_audit(harness.service, harness.audit(again).id, 1)
    assert owner.get(f"{again}.json").json["rivals"]["sites"]
    assert rival.requests.count("/") == 1


def test_quarantine_hides_a_rival_at_once(harness, compared):
    owner, path, rival = compared
    entry = incidents.quarantine(harness.service, Subject.SITE, rival.origin)
    rivals = owner.get(f"{path}.json").json["rivals"]
    assert (rivals["sites"], rivals["gaps"]) == ([], [])
    assert StoredRivalCache(harness.service).is_barred(rival.origin)
    incidents.withdraw_and_purge(
        harness.service, incidents.find_incident(harness.service, entry.key)
    )
    assert harness.rows(CachedRival) == []


def test_erasure_takes_a_rival_out_of_reports_and_the_cache(harness, compared):
    owner, path, rival = compared
    erase(harness.service, plan_erasure(harness.service, rival.origin))
    stored = everything_stored(harness.database)
    assert (rival.origin in stored, owner_key(rival.origin) in stored) == (False, False)
    assert 'id="score"' in owner.read(path)


def test_no_spelling_of_a_rival_is_crawled_more_than_the_limit(harness):
    cache = StoredRivalCache(harness.service)
    spellings = (f"https://{n}.victim.example/page{n}" for n in range(5))
    assert list(map(cache.try_visit, spellings)) == [True] * 3 + [False] * 2
    assert harness.browser().submit("victim.example").status_code == 303


@pytest.mark.parametrize("rival", ["www.hartley-plumbing.co.uk/about", "not a site", "10.0.0.1"])
def test_a_bad_rival_is_refused_and_its_text_kept(harness, rival):
    owner = harness.browser()
    reply = owner.post(f"/r/{harness.finished_for(owner)}/again", rival=rival)
    assert (reply.status_code, f'value="{rival}"' in reply.text) == (422, True)


def test_the_api_takes_up_to_three_rivals(harness):
    client = harness.app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = (
        f"Bearer {access.create_api_key(harness.service, 'k')}"
    )
    rivals = [f"{name}.example" for name in "abcd"]
    assert client.post("/api/v1/audits", json={"url": SITE, "rivals": rivals}).status_code == 400
    accepted = client.post("/api/v1/audits", json={"url": SITE, "rivals": rivals[:2]})
    assert named(harness, accepted.json["id"]) == ["https://a.example/", "https://b.example/"]
