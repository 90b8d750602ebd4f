"""Reads and writes what is private to an audit. A step that runs again replaces what it wrote."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import partial

from sqlmodel import Session, col, delete, insert, select

from audit.audits.reports import add_subjects, open_report
from audit.db.tables import Audit, Subject, now
from audit.db.url_tables import CitedUrl, PageUrl, PrivatePart, Site
from audit.report.details import Details
from audit.report.remarks import Remarks
from audit.schema.findings import Evidence
from audit.schema.urls import NAMED_RIVAL, CitedLink, NumberedUrl, PrivateName
from audit.service import Service
from audit.site import keys_of, start_key
from audit.visibility.private_names import with_private_names

URLS_KEPT = timedelta(days=90)
_EVIDENCE = "evidence"


def keep_crawl(
    session: Session, audit: Audit, urls: Sequence[NumberedUrl], evidence: Evidence | None
) -> None:
    """The first URL is where the start URL's redirects ended, which is this site too."""
    if evidence is None and audit.score is not None:
        # It was run again and the site is down, so its first report stands, with its details.
        return
    was_not_named = col(CitedUrl.question) != NAMED_RIVAL
    for old in (delete(PageUrl), delete(PrivatePart), delete(CitedUrl).where(was_not_named)):
        session.exec(old.filter_by(audit_id=audit.id))
    if evidence:
        session.add(
            PrivatePart(
                audit_id=audit.id,
                part=_EVIDENCE,
                body=evidence.model_dump_json(exclude_defaults=True),
            )
        )
    if urls:
        shared = {"audit_id": audit.id, "kept_at": now()}
        rows = [asdict(each) | shared | {"url": _storable(each.url)} for each in urls]
        session.exec(insert(PageUrl), params=rows)
        session.get_one(Site, audit.site_id).final_key = start_key(urls[0].url)
        add_subjects(session, audit.id, Subject.SITE, keys_of(urls[0].url))


def page_urls_of(session: Session, audit_id: str) -> list[NumberedUrl]:
    rows = session.exec(select(PageUrl).filter_by(audit_id=audit_id).order_by(col(PageUrl.number)))
    return [NumberedUrl(r.number, r.url, r.fetched_at, r.status, r.content_digest) for r in rows]


def keep_cited_urls(session: Session, audit_id: str, links: Sequence[CitedLink]) -> None:
    for question, answer in {(link.question, link.answer) for link in links}:
        session.exec(
            delete(CitedUrl).filter_by(audit_id=audit_id, question=question, answer=answer)
        )
    session.add_all(
        CitedUrl(
            audit_id=audit_id,
            question=link.question,
            answer=link.answer,
            position=at,
            url=_storable(link.url),
        )
        for at, link in enumerate(links)
    )
    cited = (key for link in links for key in keys_of(link.url))
    add_subjects(session, audit_id, Subject.CITED_SITE, cited)


def keep_private_names(session: Session, audit_id: str, names: Sequence[PrivateName]) -> None:
    for name in names:
        part = f"name {name.question}.{name.answer}.{name.position}"
        session.merge(PrivatePart(audit_id=audit_id, part=part, body=json.dumps(name.stored())))


def private_names_of(session: Session, audit_id: str) -> list[PrivateName]:
    bodies = (
        select(PrivatePart.body).filter_by(audit_id=audit_id).where(PrivatePart.part != _EVIDENCE)
    )
    return list(map(PrivateName.model_validate_json, session.exec(bodies)))


def find_site(service: Service, site_id: str) -> Site:
    with service.database.read() as session:
        return session.get_one(Site, site_id)


def open_details(
    service: Service,
    audit: Audit,
    language: str,
    baseline_id: str | None = None,
    remarks: Remarks | None = None,
) -> Details:
    """Private: the caller has checked who is asking."""
    order = col(CitedUrl.question), col(CitedUrl.answer), col(CitedUrl.position)
    with service.database.read() as session:
        cited = session.exec(select(CitedUrl).filter_by(audit_id=audit.id).order_by(*order))
        links = [CitedLink(row.question, row.answer, row.url) for row in cited]
        evidence = session.get(PrivatePart, (audit.id, _EVIDENCE))
        revise = partial(with_private_names, names=private_names_of(session, audit.id))
        start_url, urls = session.get_one(Site, audit.site_id).url, page_urls_of(session, audit.id)
    view = open_report(service, audit, language, baseline_id, remarks, revise=revise)
    cases = Evidence.model_validate_json(evidence.body if evidence else "{}")
    return Details(view, start_url, urls, cases, links)


def _storable(url: str) -> str:
    """PostgreSQL refuses NUL, and no database takes half a surrogate pair."""
    return url.replace("\0", "%00").encode(errors="replace").decode()
