"""The expected values are Web Bot Auth's published test vectors, for RFC 9421's Ed25519 test key.

The request is example E.2.2 of draft-ietf-webbotauth-httpsig-protocol-01, and the directory is
web_bot_auth_directory_response_v1.json, both as github.com/cloudflare/web-bot-auth holds them.
"""

import subprocess
import sys
from base64 import b64decode, urlsafe_b64decode
from ipaddress import ip_network
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from audit.crawl import bot_auth
from audit.crawl.bot_auth import BotSigner
from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.guard import Guard
from tests.support.sites import serving
from tests.support.web import redirect

SEED = urlsafe_b64decode("n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU=")
PUBLIC = urlsafe_b64decode("JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs=")
KEY_ID = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U"
NONCE = "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg=="
CREATED = 1735689600
SIGNER = BotSigner(SEED, "https://signature-agent.test/audit/")


@pytest.fixture
def vector_time(monkeypatch):
    monkeypatch.setattr(bot_auth, "time", SimpleNamespace(time=lambda: CREATED))


def test_a_request_is_signed_as_in_the_draft(monkeypatch, vector_time):
    monkeypatch.setattr(bot_auth, "_REQUEST_SECONDS", 3600)
    monkeypatch.setattr(bot_auth.secrets, "token_bytes", lambda _: b64decode(NONCE))
    assert SIGNER.sign("https://example.com/path/to/resource") == {
        "Signature-Agent": '"https://signature-agent.test"',
        "Signature-Input": f'sig1=("@authority" "signature-agent");created={CREATED}'
        f';keyid="{KEY_ID}";alg="ed25519";expires=1735693200;nonce="{NONCE}";tag="web-bot-auth"',
        "Signature": "sig1=:jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6n"
        "JKuHxUi/5Syp3rLWBA==:",
    }


@pytest.mark.parametrize("authority", ["signature-agent.test", "Signature-Agent.test:443"])
def test_the_directory_is_signed_as_in_the_vector(monkeypatch, vector_time, authority):
    monkeypatch.setattr(bot_auth, "_DIRECTORY_CACHE_SECONDS", (4889289600 - CREATED) // 2)
    body, headers = SIGNER.directory(authority)
    assert KEY_ID.encode() in body
    assert headers["Content-Type"] == "application/http-message-signatures-directory+json"
    assert headers["Content-Digest"] == "sha-256=:CADMT2aBdV/rqQr/NIru64ERQkCobVvllA4V0fLFDu0=:"
    assert headers["Signature"] == (
        "sig1=:yiHq0TXrbpzbmlttAQMpYoAufitFJUWuNsakB7QQMoN0EHbo5o51bZRVR8az/ptTWCwllix9clrKXfGKwdPz"
        "Bg==:"
    )


def test_each_hop_of_a_redirect_is_signed_for_its_own_host():
    verified = []

    def verifying(answer):
        def route(request):
            headers = request.headers
            base = (
                f'"@authority": {headers["Host"]}\n'
                f'"signature-agent": {headers["Signature-Agent"]}\n'
                f'"@signature-params": {headers["Signature-Input"].removeprefix("sig1=")}'
            )
            signature = b64decode(headers["Signature"].split(":")[1])
            Ed25519PublicKey.from_public_bytes(PUBLIC).verify(signature, base.encode())
            verified.append(f"http://{headers['Host']}")
            return answer

        return {"/": route}

    with (
        serving(verifying("ok")) as new,
        serving(verifying(redirect(new.origin))) as old,
        Fetcher(Guard([ip_network("127.0.0.0/8")], signer=SIGNER)) as fetcher,
    ):
        assert fetcher.get(f"{old.origin}/", FetchOptions(100)).ok
    assert verified == [old.origin, new.origin]


@pytest.mark.parametrize(
    ("seed", "url", "cause"),
    [(SEED, "http://a.example", "https"), (b"x", "https://a.example", "32")],
)
def test_a_signer_that_nobody_could_verify_is_refused(seed, url, cause):
    with pytest.raises(ValueError, match=cause):
        BotSigner(seed, url)


def test_the_run_command_does_not_load_cryptography():
    code = "import sys, audit.cli.run; print('cryptography' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
