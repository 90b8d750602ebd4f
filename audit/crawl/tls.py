"""The TLS that we accept, and which fault a failed handshake shows."""

import socket
import ssl
from collections.abc import Callable
from functools import cache

import requests
from ssrfguard import SSRFGuardError

from audit.schema.site import Failure

# OpenSSL's X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY and UNABLE_TO_VERIFY_LEAF_SIGNATURE.
_ISSUER_NOT_FOUND = (20, 21)
_OUTDATED = (
    "UNSUPPORTED_PROTOCOL",
    "TLSV1_ALERT_PROTOCOL_VERSION",
    "DH_KEY_TOO_SMALL",
    "WRONG_SIGNATURE_TYPE",
    "UNSAFE_LEGACY_RENEGOTIATION_DISABLED",
)


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities and Mozilla's."""
    context = ssl.create_default_context()
    context.load_verify_locations(requests.utils.DEFAULT_CA_BUNDLE_PATH)
    return context


def tls_failure(error: ssl.SSLError, host: str, connect: Callable[[], socket.socket]) -> Failure:
    """`connect` opens another guarded socket to the server, if the error alone cannot tell."""
    if isinstance(error, ssl.SSLCertVerificationError):
        is_incomplete = error.verify_code in _ISSUER_NOT_FOUND
        return Failure.INCOMPLETE_CHAIN if is_incomplete else Failure.BAD_CERTIFICATE
    # A server that shares no cipher with us sends the same alert as one with no HTTPS for the name.
    if getattr(error, "reason", None) in _OUTDATED or _agrees_on_old_tls(host, connect):
        return Failure.OUTDATED_TLS
    return Failure.NO_CONNECTION


def _agrees_on_old_tls(host: str, connect: Callable[[], socket.socket]) -> bool:
    """Only a handshake: nothing is sent or read over this unverified connection."""
    try:
        with connect() as plain, _lax_context().wrap_socket(plain, server_hostname=host) as secured:
            version, cipher = secured.version(), secured.cipher()
    except (OSError, ValueError, SSRFGuardError):
        return False
    accepted = {each["name"] for each in tls_context().get_ciphers()}
    return version not in ("TLSv1.2", "TLSv1.3") or (cipher is None or cipher[0] not in accepted)


def _lax_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
    context.set_ciphers("ALL:@SECLEVEL=0")
    return context
