"""Web Bot Auth: signs our requests (RFC 9421, Ed25519), and publishes the key that checks them."""

import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from audit.crawl.urls import normalise, origin, split

DIRECTORY_PATH = "/.well-known/http-message-signatures-directory"

# A signature can be replayed, at the host that it names, until it expires.
_REQUEST_SECONDS = 60
_DIRECTORY_CACHE_SECONDS = 24 * 3600
_NONCE_BYTES = 64


class BotSigner:
    def __init__(self, seed: bytes, agent_url: str) -> None:
        """`seed` is 32 secret bytes. The origin of `agent_url` must serve `DIRECTORY_PATH`."""
        agent = normalise(agent_url)
        if agent is None or not agent.startswith("https:"):
            raise ValueError("verifiers only fetch a key directory from an https:// address")
        # The draft now prefers a dictionary here, but Cloudflare documents only this older form.
        self._agent = f'"{origin(agent)}"'
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self._x = _base64url(self._key.public_key().public_bytes_raw())
        # The key's thumbprint (RFC 7638), for which the members must be in this order.
        members = {"crv": "Ed25519", "kty": "OKP", "x": self._x}
        self._key_id = _base64url(sha256(_compact_json(members)).digest())

    def sign(self, url: str) -> dict[str, str]:
        """The headers to add to a request for this normalised address."""
        covered = {'"@authority"': split(url)[1], '"signature-agent"': self._agent}
        nonce = b64encode(secrets.token_bytes(_NONCE_BYTES)).decode()
        signature = self._sign(covered, _REQUEST_SECONDS, f'nonce="{nonce}";tag="web-bot-auth"')
        return {"Signature-Agent": self._agent} | signature

    def directory(self, authority: str) -> tuple[bytes, dict[str, str]]:
        """The body and headers of the answer at `DIRECTORY_PATH`, when asked of this host."""
        key = {"kty": "OKP", "crv": "Ed25519", "kid": self._key_id, "x": self._x, "use": "sig"}
        body = _compact_json({"keys": [key]})
        digest = f"sha-256=:{b64encode(sha256(body).digest()).decode()}:"
        covered = {
            '"@authority";req': authority.lower().removesuffix(":443"),
            '"content-digest"': digest,
        }
        headers = {
            "Content-Type": "application/http-message-signatures-directory+json",
            "Content-Digest": digest,
            "Cache-Control": f"max-age={_DIRECTORY_CACHE_SECONDS}",
        }
        # The signature must outlast a cached copy.
        seconds = 2 * _DIRECTORY_CACHE_SECONDS
        return body, headers | self._sign(
            covered, seconds, 'tag="http-message-signatures-directory"'
        )

    def _sign(self, covered: dict[str, str], seconds: int, last_parameters: str) -> dict[str, str]:
        now = int(time.time())
        parameters = (
            f'({" ".join(covered)});created={now};keyid="{self._key_id}";alg="ed25519"'
            f";expires={now + seconds};{last_parameters}"
        )
        lines = covered | {'"@signature-params"': parameters}
        base = "\n".join(f"{name}: {value}" for name, value in lines.items())
        signature = b64encode(self._key.sign(base.encode())).decode()
        return {"Signature-Input": f"sig1={parameters}", "Signature": f"sig1=:{signature}:"}


def _compact_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _base64url(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()
