import ssl
from datetime import UTC, datetime

import pytest
import trustme

from audit.checks import reachability
from audit.crawl.tls import tls_context
from audit.measure.site import measure_site
from audit.schema.site import Failure
from tests.support.facts import verdict
from tests.support.sites import serving
from tests.support.web import LOOPBACK, certified, name_servers, page, redirect

NAME = "shop.example"


@pytest.fixture
def authority(monkeypatch, tmp_path):
    """An intermediate authority, whose root is trusted."""
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "root.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    tls_context.cache_clear()
    yield root.create_child_ca()
    tls_context.cache_clear()


@pytest.fixture
def audit(monkeypatch):
    def audit(tls, plain=None, scheme="https"):
        with (
            serving({"/": page()}, tls) as secure,
            serving({"/": plain or redirect(f"https://{NAME}/")}) as insecure,
        ):
            name_servers(monkeypatch, {(NAME, 443): secure, (NAME, 80): insecure})
            facts = measure_site(f"{scheme}://{NAME}/", LOOPBACK, pages=1)
        return facts, secure.requests

    return audit


def server(certificate, *, with_chain=True):
    chain = certificate.cert_chain_pems if with_chain else certificate.cert_chain_pems[:1]
    pem = trustme.Blob(b"".join(each.bytes() for each in (certificate.private_key_pem, *chain)))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with pem.tempfile() as path:
        context.load_cert_chain(path)
    return context


def old_server(authority, version="TLSv1_2", ciphers="AES128-SHA"):
    context = server(authority.issue_cert(NAME, key_type=trustme.KeyType.RSA))
    context.set_ciphers(f"{ciphers}:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion[version]
    return context


def test_a_full_chain_is_accepted(authority, audit):
    assert audit(server(authority.issue_cert(NAME)))[0].pages[0].url == f"https://{NAME}/"


def test_a_missing_intermediate_is_a_fault_of_its_own(authority, audit):
    tls = server(authority.issue_cert(NAME), with_chain=False)
    assert audit(tls)[0].start.failure is Failure.INCOMPLETE_CHAIN
    assert verdict(reachability.https, audit(tls, page(), "http")[0]) == "incomplete_chain"


def test_expired_misnamed_and_self_signed_certificates_are_bad(authority, audit, tmp_path):
    servers = (
        server(authority.issue_cert(NAME, not_after=datetime(2020, 1, 1, tzinfo=UTC))),
        server(authority.issue_cert("other.example")),
        certified(tmp_path, NAME)[0],
    )
    assert [audit(tls)[0].start.failure for tls in servers] == [Failure.BAD_CERTIFICATE] * 3


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion:DeprecationWarning")
@pytest.mark.parametrize(("version", "ciphers"), [("TLSv1_2", "AES128-SHA"), ("TLSv1", "ALL")])
def test_old_tls_is_named_and_never_used(authority, audit, version, ciphers):
    facts, asked = audit(old_server(authority, version, ciphers))
    assert (facts.start.failure, asked) == (Failure.OUTDATED_TLS, [])


def test_a_site_with_old_tls_is_audited_over_http_if_it_can_be(authority, audit):
    assert verdict(reachability.https, audit(old_server(authority), page())[0]) == "outdated_tls"


def test_a_server_that_refuses_the_name_is_not_called_outdated(authority, audit):
    tls = server(authority.issue_cert(NAME))
    tls.sni_callback = lambda *_: ssl.ALERT_DESCRIPTION_HANDSHAKE_FAILURE
    assert verdict(reachability.https, audit(tls, page())[0]) == "absent"
