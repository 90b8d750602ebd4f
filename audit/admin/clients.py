"""The consultant's clients. Each is a watch with no contact."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import col, delete, select

from audit.audits.erasure import delete_unused_sites
from audit.audits.watches import start_due_audits
from audit.db.tables import UNFINISHED, ClientRun, Request, Watch, new_token, now
from audit.db.url_tables import Site
from audit.schema.brief import Brief
from audit.schema.profile import Corrections
from audit.service import Service

PAGE_SIZE = 20
SCHEDULES = {"weekly": 7, "monthly": 30}
# Ten years of weekly runs.
_MOST_RUNS = 520
_CLIENTS = (
    select(Watch, Site)
    .where(col(Watch.contact_id).is_(None))
    .join(Site, col(Site.id) == Watch.site_id)
)


@dataclass(frozen=True)
class ClientSettings:
    url: str
    language: str
    days: int
    pages: int
    corrections: Corrections = field(default_factory=Corrections)
    brief: Brief = field(default_factory=Brief)
    rivals: Sequence[str] = ()


@dataclass(frozen=True)
class Client:
    watch: Watch
    site: Site

    @property
    def is_due(self) -> bool:
        return self.watch.due_at <= now()


def save_client(service: Service, settings: ClientSettings, client_id: str | None = None) -> str:
    """A new client is audited at once. A client's site cannot change."""
    values = dict(settings.corrections) | {
        "language": settings.language,
        "pages": settings.pages,
        "brief": settings.brief.as_column(),
        "rivals": " ".join(settings.rivals),
    }
    with service.database.write() as session:
        if not (watch := session.get(Watch, client_id) if client_id else None):
            site = Site.at(settings.url)
            session.add(session.get(Site, site.id) or site)
            watch = Watch(lead_id=new_token(), site_id=site.id, due_at=now(), days=settings.days)
        watch.due_at += timedelta(days=settings.days - watch.days)
        session.add(watch.sqlmodel_update(values | {"days": settings.days}))
    start_due_audits(service)
    return watch.id


def run_now(service: Service, client_id: str) -> None:
    with service.database.write() as session:
        session.get_one(Watch, client_id).due_at = now()
    start_due_audits(service)


def remove_client(service: Service, client_id: str) -> None:
    """With its schedule and its charts. Its reports stay."""
    with service.database.write() as session:
        session.exec(delete(Watch).filter_by(id=client_id))
        delete_unused_sites(session)


def find_client(service: Service, client_id: str) -> Client | None:
    with service.database.read() as session:
        found = session.exec(_CLIENTS.where(Watch.id == client_id)).first()
    return Client(*found) if found else None


def client_at(service: Service, url: str) -> Client | None:
    with service.database.read() as session:
        found = session.exec(_CLIENTS.where(Site.key == Site.at(url).key)).first()
    return Client(*found) if found else None


def list_clients(
    service: Service, page: int = 1, size: int = PAGE_SIZE
) -> tuple[list[Client], bool]:
    """One page, those that need attention first, and whether more follow."""
    ordered = _CLIENTS.order_by(col(Watch.attention).is_(None), col(Site.host), col(Watch.id))
    with service.database.read() as session:
        found = session.exec(ordered.offset((page - 1) * size).limit(size + 1)).all()
    return [Client(*each) for each in found[:size]], len(found) > size


def runs_of(service: Service, client_id: str) -> list[ClientRun]:
    """The oldest first."""
    runs = select(ClientRun).filter_by(watch_id=client_id).order_by(col(ClientRun.at).desc())
    with service.database.read() as session:
        return list(reversed(session.exec(runs.limit(_MOST_RUNS)).all()))


def running_request(service: Service, client: Client) -> Request | None:
    theirs = select(Request).filter_by(lead_id=client.watch.lead_id)
    with service.database.read() as session:
        latest = session.exec(theirs.order_by(col(Request.created_at).desc()).limit(1)).first()
    return latest if latest and latest.audit.state in UNFINISHED else None
