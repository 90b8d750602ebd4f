"""Lists of prospects that the admin has uploaded. Nobody on them is mailed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, delete, select

from audit.admin.prospect_table import ProspectRow, weakest_first
from audit.admin.site_list import ListedSite, SiteList
from audit.audits.intake import RefusedError, Submission, admit, public_url
from audit.crawl.typed_url import BadUrl
from audit.db.tables import UNFINISHED, Audit, Request, new_token
from audit.db.url_tables import Prospect, ProspectList, Site
from audit.service import Service

MOST_PROSPECTS = 1000
# Each batch holds the database's one turn to write.
_BATCH = 25
_LISTS_SHOWN = 50
_COMPLAINTS_KEPT = 100


@dataclass(frozen=True)
class Prospects:
    listed: ProspectList
    heading: list[str]
    rows: list[ProspectRow]

    @property
    def finished(self) -> int:
        return sum(row.is_finished for row in self.rows)


def audit_prospects(service: Service, name: str, found: SiteList) -> str:
    """Returns the list's id."""
    listed = ProspectList(name=name, heading=json.dumps(found.heading))
    complaints = [*found.complaints, *found.doubts]
    for start in range(0, len(found.sites) or 1, _BATCH):
        with service.database.write() as session:
            session.merge(listed)
            for position, site in enumerate(found.sites[start : start + _BATCH], start):
                try:
                    with session.begin_nested():
                        request = admit(service, session, _submission(service, site))
                except (BadUrl, RefusedError) as refusal:
                    complaints.append(f"{site.url[:80]}: {refusal}")
                    continue
                cells = json.dumps(site.cells, ensure_ascii=False)
                session.add(
                    Prospect(
                        prospect_list_id=listed.id,
                        request_id=request.id,
                        position=position,
                        cells=cells,
                    )
                )
            listed.complaints = "\n".join(complaints[:_COMPLAINTS_KEPT])
            session.merge(listed)
        service.work_waiting.set()
    return listed.id


def prospect_lists(service: Service) -> Sequence[ProspectList]:
    latest = select(ProspectList).order_by(col(ProspectList.created_at).desc()).limit(_LISTS_SHOWN)
    with service.database.read() as session:
        return session.exec(latest).all()


def open_prospects(service: Service, list_id: str) -> Prospects | None:
    query = (
        select(Prospect, Request.link, Audit, Site.url)
        .filter_by(prospect_list_id=list_id)
        .join(Request, col(Request.id) == Prospect.request_id)
        .join(Audit, col(Audit.id) == Request.audit_id)
        .join(Site, col(Site.id) == Request.site_id)
        .order_by(col(Prospect.position))
    )
    with service.database.read() as session:
        if not (listed := session.get(ProspectList, list_id)):
            return None
        rows = [
            ProspectRow(
                url or "",
                json.loads(prospect.cells),
                audit.score,
                audit.priority,
                audit.platform,
                service.link(f"/r/{link}"),
                is_finished=audit.state not in UNFINISHED,
            )
            for prospect, link, audit, url in session.exec(query)
        ]
    return Prospects(listed, json.loads(listed.heading), weakest_first(rows))


def delete_prospects(service: Service, list_id: str) -> None:
    """The list and its own columns. Its audits stay."""
    with service.database.write() as session:
        session.exec(delete(ProspectList).filter_by(id=list_id))


def _submission(service: Service, site: ListedSite) -> Submission:
    return Submission(
        public_url(service, site.url, may_be_ip=True),
        site.language or service.settings.operator_language,
        corrections=site.corrections,
        admins_lead=new_token(),
    )
