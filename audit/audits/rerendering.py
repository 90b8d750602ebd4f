"""Puts stored reports through today's moderation, gate, catalog and templates."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from sqlmodel import Session, col, func, select, update

from audit.audits.reports import load_report, save_report
from audit.audits.urls import private_names_of
from audit.db.tables import Audit, CatalogVersion, Task, TaskKind, TaskState
from audit.gate.release import POLICY_VERSION, release_report, screened_in, without
from audit.gate.rules import Rule
from audit.report.html import standalone_page
from audit.report.view import view_of
from audit.schema.record import digest
from audit.schema.report import Report
from audit.service import Service
from audit.wording import Catalog, Table, flattened

_SECTIONS_IN_A_REPORT = ("checks", "report", "questions")
# By the old and the new version. Comparing takes milliseconds, and most reports share a version.
_KNOWN: dict[tuple[str | None, str], list["Rewording"]] = {}
_BATCH = 100
# The one that is running, or else the latest.
_RUNS = (
    select(Task)
    .filter_by(kind=TaskKind.RERENDER_ALL, request_id=None)
    .order_by(col(Task.state) != TaskState.PENDING, col(Task.due_at).desc())
)


@dataclass(frozen=True)
class Rewording:
    # Such as "checks.title_length", and "en.why". The key is empty if the old words were not kept.
    entry: str
    key: str = ""
    before: str | None = None
    after: str | None = None


def remember_catalog(session: Session, catalog: Catalog) -> str:
    if not session.exec(select(CatalogVersion.version).filter_by(version=catalog.version)).first():
        entries = _entries(catalog)
        digests = json.dumps({name: _digest(entry) for name, entry in entries.items()})
        session.add(
            CatalogVersion(version=catalog.version, entries=digests, sentences=json.dumps(entries))
        )
    return catalog.version


def rewordings_since(session: Session, version: str | None, catalog: Catalog) -> list[Rewording]:
    if version == catalog.version:
        return []
    if (version, catalog.version) not in _KNOWN:
        row = session.get(CatalogVersion, version) if version else None
        _KNOWN[version, catalog.version] = _compare(row, _entries(catalog))
    return _KNOWN[version, catalog.version]


def _compare(row: CatalogVersion | None, entries: Table) -> list[Rewording]:
    digests = json.loads(row.entries) if row else {}
    changed = [name for name, entry in entries.items() if digests.get(name) != _digest(entry)]
    if not (row and row.sentences):
        return list(map(Rewording, changed))
    old_entries = json.loads(row.sentences)
    found: list[Rewording] = []
    for name in changed:
        before = {key: str(value) for key, value in flattened(old_entries.get(name, {}))}
        after = {key: str(value) for key, value in flattened(entries[name])}
        keys = (key for key in before | after if before.get(key) != after.get(key))
        found += (Rewording(name, key, before.get(key), after.get(key)) for key in keys)
    return found


def _entries(catalog: Catalog) -> Table:
    return {
        f"{section}.{key}": entry
        for section in _SECTIONS_IN_A_REPORT
        for key, entry in catalog.section(section).items()
    }


def _digest(entry: object) -> str:
    return digest(json.dumps(entry, sort_keys=True))


@dataclass(frozen=True)
class Rerendered:
    audit: Audit
    withheld: Counter[Rule]
    rewordings: list[Rewording]
    # False if moderation could not be asked about its texts.
    moderated: bool = True

    @property
    def reworded_checks(self) -> list[str]:
        entries = (each.entry.partition(".") for each in self.rewordings)
        return list(dict.fromkeys(check for section, _, check in entries if section == "checks"))

    @property
    def reworded_elsewhere(self) -> bool:
        return any(not each.entry.startswith("checks.") for each in self.rewordings)


@dataclass
class RerenderProgress:
    """Of re-rendering every report. It is kept in the task, which resumes from it."""

    total: int = 0
    done: int = 0
    after: str = ""


def batches(
    service: Service, *, after: str = "", awaiting_moderation: bool = False
) -> Iterator[Sequence[str]]:
    """The ids of audits that have a report."""
    policy = col(Audit.policy)
    wanted = policy < POLICY_VERSION if awaiting_moderation else policy.is_not(None)
    ids: Sequence[str] = [after]
    while True:
        with service.database.read() as session:
            following = select(Audit.id).where(wanted, Audit.id > ids[-1]).order_by(col(Audit.id))
            ids = session.exec(following.limit(_BATCH)).all()
        if not ids:
            return
        yield ids


def preview(service: Service, ids: Sequence[str]) -> list[Rerendered]:
    """Changes nothing and calls no network, so it goes by the verdicts that we have."""
    return [_change(service, audit, report) for audit, report in _load(service, ids)]


def rerender(service: Service, ids: Sequence[str], *, afresh: bool = True) -> list[Rerendered]:
    """Text that moderation flags is deleted. Scores never change."""
    loaded = _load(service, ids)
    with service.database.read() as session:
        private = {audit.id: private_names_of(session, audit.id) for audit, _ in loaded}
    texts = {text for _, report in loaded for text in screened_in(report)}
    texts.update(each.name for names in private.values() for each in names)
    moderated = not texts or service.gate.moderate_again(texts, afresh=afresh)
    changes = [_change(service, audit, report, moderated=moderated) for audit, report in loaded]
    cleaned = {
        audit.id: _without_flagged(service, report)
        for (audit, report), change in zip(loaded, changes, strict=True)
        if change.withheld[Rule.FLAGGED]
    }
    waiting = [change.audit.id for change in changes if change.withheld[Rule.UNMODERATED]]
    waiting += [audit_id for audit_id, names in private.items() if names and not moderated]
    with service.database.write() as session:
        for audit_id, report in cleaned.items():
            if session.get(Audit, audit_id):
                save_report(session, audit_id, report)
        version = remember_catalog(session, service.catalog)
        done = col(Audit.id).in_([change.audit.id for change in changes])
        session.exec(update(Audit).where(done).values(catalog=version, policy=POLICY_VERSION))
        session.exec(update(Audit).where(col(Audit.id).in_(waiting)).values(policy=0))
    return changes


def start_rerendering_all(service: Service) -> None:
    reports = select(func.count()).select_from(Audit).where(col(Audit.policy).is_not(None))
    with service.database.write() as session:
        if not session.exec(_RUNS.filter_by(state=TaskState.PENDING)).first():
            progress = json.dumps(asdict(RerenderProgress(total=session.exec(reports).one())))
            session.add(Task(kind=TaskKind.RERENDER_ALL, detail=progress))
    service.work_waiting.set()


def last_rerendering(service: Service) -> tuple[Task, RerenderProgress] | None:
    with service.database.read() as session:
        task = session.exec(_RUNS).first()
    return (task, _progress_of(task)) if task else None


def rerender_all(service: Service, task: Task) -> bool:
    """False if it must go on later, since moderation could not be asked."""
    progress = _progress_of(task)
    for ids in batches(service, after=progress.after):
        if not all(each.moderated for each in rerender(service, ids)) and service.models.providers:
            return False
        progress.done, progress.after = progress.done + len(ids), ids[-1]
        with service.database.write() as session:
            session.exec(
                update(Task).filter_by(id=task.id).values(detail=json.dumps(asdict(progress)))
            )
    return True


def moderate_waiting_texts(service: Service) -> None:
    """After an outage or a new policy, reports fill in by themselves."""
    if not service.models.providers:
        return
    for ids in batches(service, awaiting_moderation=True):
        if not all(change.moderated for change in rerender(service, ids, afresh=False)):
            return


def _progress_of(task: Task) -> RerenderProgress:
    return RerenderProgress(**json.loads(task.detail or "{}"))


def _load(service: Service, ids: Sequence[str]) -> list[tuple[Audit, Report]]:
    with service.database.read() as session:
        audits = session.exec(select(Audit).where(col(Audit.id).in_(ids))).all()
        return [(audit, report) for audit in audits if (report := load_report(session, audit.id))]


def _change(
    service: Service, audit: Audit, report: Report, *, moderated: bool = True
) -> Rerendered:
    wording = service.catalog.wording(service.settings.operator_language)
    view = view_of(report, service.gate, wording, domain=audit.domain)
    # Pages are made at each visit; making one now shows that this report still renders.
    standalone_page(view, service.brand)
    with service.database.read() as session:
        changed = rewordings_since(session, audit.catalog, service.catalog)
    checks = {f"checks.{result.check}" for result in report.findings}
    return Rerendered(
        audit,
        Counter(view.withheld),
        [each for each in changed if each.entry in checks or not each.entry.startswith("checks.")],
        moderated=moderated or not screened_in(report),
    )


def _without_flagged(service: Service, report: Report) -> Report:
    withheld = release_report(report, service.gate).withheld
    return without(report, [text for text, rule in withheld.items() if rule is Rule.FLAGGED])
