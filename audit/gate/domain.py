"""Whether the audited domain may be printed."""

from audit.gate.numbers import holds_phone_number
from audit.schema.trail import TextField
from audit.site import registrable_domain, tenant_path

LONGEST_DOMAIN = 40
MOST_HYPHENS = 4


def printable_domain(url: str) -> str | None:
    """The domain of what the submitter typed, unless it could carry a message."""
    domain = registrable_domain(url)
    if (
        domain is None
        or tenant_path(url)
        or len(domain) > LONGEST_DOMAIN
        or domain.count("-") > MOST_HYPHENS
        or "_" in domain
        or holds_phone_number(TextField.NAME, domain)
    ):
        return None
    return domain
