"""Which addresses we may connect to. ssrfguard applies the answer as each socket opens."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ssrfguard import BlockedAddressError, BlockedURLError, Policy, SSRFGuardError

from audit.crawl.urls import WEB_PORTS, normalise

if TYPE_CHECKING:
    # It loads `cryptography`, which `siteaudit run` has no use for.
    from audit.crawl.bot_auth import BotSigner


class _AnyAddress(Policy):
    def check_address(self, address: str | IPv4Address | IPv6Address) -> None:
        """Whoever runs the command may audit a site on their own machine."""


class _AllowedNetworksOnly(Policy):
    def check_address(self, address: str | IPv4Address | IPv6Address) -> None:
        if not any(ip_address(address) in network for network in self.allowed_networks):
            raise BlockedAddressError(str(address), "not on a web port")


class Guard:
    """Public addresses on the web ports, and the allowed networks on any port.

    The host and port of `typed_url` may be local too. With no port, it stands for both web ports.
    If it `is_listed` in a file, its name may be a stranger's, who chooses what it resolves to: then
    only an IP address or "localhost" may be local.

    `signer` signs every request made under this guard.
    """

    def __init__(
        self,
        allow_networks: Sequence[IPv4Network | IPv6Network] = (),
        typed_url: str | None = None,
        *,
        is_listed: bool = False,
        signer: "BotSigner | None" = None,
    ) -> None:
        self.signer = signer
        self._is_listed = is_listed
        self._networks = tuple(allow_networks)
        self._typed: set[tuple[str | None, int]] = set()
        if typed_url:
            typed = urlsplit(normalise(typed_url) or "")
            ports = [typed.port] if typed.port else WEB_PORTS.values()
            self._typed = {(typed.hostname, port) for port in ports}

    def policy_for(self, url: str) -> Policy:
        """For the origin of this normalised address, and no other."""
        parts = urlsplit(url)
        port = WEB_PORTS[parts.scheme] if parts.port is None else parts.port
        if port == 0:
            raise BlockedURLError("", "0 is not a port")
        kind = Policy if port in WEB_PORTS.values() else _AllowedNetworksOnly
        if (parts.hostname, port) in self._typed:
            may_be_local = not self._is_listed or _is_literal(parts.hostname or "")
            kind = _AnyAddress if may_be_local else Policy
        return kind(allowed_networks=self._networks, allowed_ports=frozenset({port}))

    def refuses_outright(self, url: str) -> bool:
        """Whether the address is refused whatever DNS would say of it."""
        spelt = normalise(url)
        if spelt is None:
            return True
        try:
            policy = self.policy_for(spelt)
            target = policy.check_url(spelt)
        except (SSRFGuardError, ValueError):
            return True
        if f".{target.host}".endswith(".localhost"):
            return not any(map(policy.permits_address, ("127.0.0.1", "::1")))
        return isinstance(policy, _AllowedNetworksOnly) and not self._networks


def _is_literal(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return host == "localhost"
    return True
