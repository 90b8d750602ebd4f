"""Everything that the running service is made of, built from the settings."""

import hmac
import secrets
from dataclasses import dataclass, field
from threading import Event

from audit.contacts.mailer import Mailer
from audit.crawl.bot_auth import BotSigner
from audit.crawl.guard import Guard
from audit.db.database import Database
from audit.db.key_values import get_value, set_value
from audit.db.stores import StoredAnswerCache, StoredQuarantine, StoredVerdicts
from audit.gate.release import Gate
from audit.models import Models
from audit.pipeline import Dependencies
from audit.report.brand import Brand
from audit.settings import Settings, SettingsError, open_catalog
from audit.visibility.inquiry import Inquiry
from audit.visibility.rivals import RivalAuditor
from audit.wording import Catalog


@dataclass(frozen=True)
class Service:
    settings: Settings
    secret: str = field(repr=False)
    database: Database
    brand: Brand
    dependencies: Dependencies
    models: Models
    gate: Gate
    mailer: Mailer
    # Wakes a worker in this process; any other finds the work at its next look.
    work_waiting: Event = field(default_factory=Event)

    @property
    def catalog(self) -> Catalog:
        return self.dependencies.catalog

    def link(self, path: str) -> str:
        """From the configured base URL, never from a request's Host header."""
        return self.settings.base_url + path

    def keyed(self, purpose: str, value: str) -> str:
        """A digest that only we can make, for counting something without keeping it."""
        return _keyed(self.secret, purpose, value).hex()[:32]


def open_service(settings: Settings, *, existing: bool = False) -> Service:
    """Opens the database, creating or migrating it as needed."""
    catalog, brand = open_catalog(settings), Brand.of(settings)
    database = Database.open(settings, existing=existing)
    secret = settings.secret_key.get_secret_value() if settings.secret_key else _secret(database)
    models = Models(settings, catalog)
    verdicts, quarantined = StoredVerdicts(database), StoredQuarantine(database).among
    inquiry = Inquiry(models, verdicts, StoredAnswerCache(database), quarantined)
    # A site fetches the key from the base URL, and only over HTTPS.
    can_sign = settings.base_url.startswith("https://")
    signer = BotSigner(_keyed(secret, "bot", ""), settings.base_url) if can_sign else None
    guard = Guard(settings.allow_networks, signer=signer)
    rivals = RivalAuditor(
        lambda _: guard, settings.rivals, bot_url=settings.base_url, services_in=models.services_in
    )
    return Service(
        settings=settings,
        secret=secret,
        database=database,
        brand=brand,
        dependencies=Dependencies(catalog, guard, inquiry, settings.base_url, rivals),
        models=models,
        gate=Gate(verdicts, moderate=models.moderator(lambda _: None), quarantined=quarantined),
        mailer=Mailer(settings, brand),
    )


def require_base_url(settings: Settings) -> None:
    if settings.smtp_url and "base_url" not in settings.model_fields_set:
        raise SettingsError(
            "SITEAUDIT_SMTP_URL needs SITEAUDIT_BASE_URL, or every mailed link leads to localhost"
        )


def _keyed(secret: str, purpose: str, value: str) -> bytes:
    return hmac.digest(secret.encode(), f"{purpose}:{value}".encode(errors="replace"), "sha256")


def _secret(database: Database) -> str:
    with database.write() as session:
        secret = get_value(session, "secret_key") or secrets.token_hex(32)
        set_value(session, "secret_key", secret)
    return secret
