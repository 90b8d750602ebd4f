"""Lists of prospects that the admin has uploaded. Nobody on them is mailed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, delete, select

from audit.admin.prospect_table import ProspectRow, weakest_first
from audit.admin.site_list import Complaint, ListedSite, SiteList
from audit.audits.intake import RefusedError, Submission, admit, public_url
from audit.crawl.typed_url import BadUrl
from audit.db.tables import UNFINISHED, Request, new_token
from audit.db.url_tables import Prospect, ProspectList, Site
from audit.service import Service
from audit.wording import Wording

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


def audit_prospects(service: Service, name: str, found: SiteList, wording: Wording) -> str:
    """Returns the list's id."""
    listed = ProspectList(name=name, heading=json.dumps(found.heading))
    complaints = [*found.complaints, *found.doubts]
    for start in range(0, len(found.sites) or 1, _BATCH):
        with service.database.write() as session:
            session.merge(listed)
            for site in found.sites[start : start + _BATCH]:
                try:
                    _add(service, session, listed, site)
                except BadUrl as error:
                    complaints.append(Complaint(site.line, f"site.url_problem.{error.problem}"))
                except RefusedError as error:
                    complaints.append(Complaint(site.line, f"site.refusal.{error.refusal}"))
            first = sorted(complaints, key=lambda each: each.line)[:_COMPLAINTS_KEPT]
            listed.complaints = "\n".join(each.sentence(wording) for each in first)
            session.merge(listed)
        service.work_waiting.set()
    return listed.id


def prospect_lists(service: Service) -> Sequence[ProspectList]:
    latest = select(ProspectList).order_by(col(ProspectList.created_at).desc()).limit(_LISTS_SHOWN)
    with service.database.read() as session:
        return session.exec(latest).all()


def open_prospects(service: Service, list_id: str) -> Prospects | None:
    query = (
        select(Prospect, Request, Site.url)
        .filter_by(prospect_list_id=list_id)
        .join(Request, col(Request.id) == Prospect.request_id)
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
                request.audit.score,
                request.audit.priority,
                request.audit.platform,
                service.link(f"/r/{request.link}?lang={request.language}"),
                is_finished=request.audit.state not in UNFINISHED,
            )
            for prospect, request, url in session.exec(query)
        ]
    return Prospects(listed, json.loads(listed.heading), weakest_first(rows))


def delete_prospects(service: Service, list_id: str) -> None:
    """The list and its own columns. Its audits stay."""
    with service.database.write() as session:
        session.exec(delete(ProspectList).filter_by(id=list_id))


def _add(service: Service, session: Session, listed: ProspectList, site: ListedSite) -> None:
    submission = Submission(
        public_url(service, site.url, may_be_ip=True),
        site.language or service.settings.operator_language,
        corrections=site.corrections,
        admins_lead=new_token(),
    )
    # A refusal undoes this row alone.
    with session.begin_nested():
        request = admit(service, session, submission)
    cells = json.dumps(site.cells, ensure_ascii=False)
    session.add(
        Prospect(prospect_list_id=listed.id, position=site.line, request_id=request.id, cells=cells)
    )
