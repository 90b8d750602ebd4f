"""Splits each lead into a contact, a request and a watch, and gives sites a table."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

from audit.db.url_tables import Site, searchable_host
from audit.names import fingerprint
from audit.schema.record import digest
from audit.site import keys_of

revision = "2"
down_revision = "1"

Row = dict[str, Any]
_MOMENT = sa.DateTime(timezone=True)
_SORTED = sa.String().with_variant(sa.String(collation="C"), "postgresql")
_RENAMED = {
    "touch": "audit_subject",
    "switch": "key_value",
    "shelved": "cached_answer",
    "shelved_address": "cached_url",
    "page_address": "page_url",
    "cited_address": "cited_url",
}
_OPERATOR_ERRORS = ("no_quota", "bad_key", "model_retired", "bad_request")


def upgrade() -> None:
    leads, tasks, audits = _rows("lead"), _rows("task"), {a["id"]: a for a in _rows("audit")}
    unsubscribed = [row["mailbox"] for row in _rows("suppression")]
    for table in ("task", "lead", "suppression"):
        op.drop_table(table)
    _alter_tables()
    _create_tables()

    sites = _fill_sites(audits)
    _fill_contacts(leads, unsubscribed)
    _fill_requests(leads, audits, sites)
    attempts = {lead["id"]: str(audits[lead["audit_id"]]["attempt"]) for lead in leads}
    for task in tasks:
        request = task.pop("lead_id")
        task |= {"kind": task.pop("chore"), "request_id": request}
        task["detail"] = attempts.get(request, task["detail"])
    _insert("task", tasks)
    op.execute("UPDATE audit SET is_baseline = true WHERE id IN (SELECT baseline_id FROM request)")
    _index_reports()
    if leads:
        until = datetime.now(UTC) + timedelta(days=90)
        _insert("key_value", [{"name": "format_1_links_until", "value": until.isoformat()}])


def _alter_tables() -> None:
    for table, column in (
        ("touch", "key"),
        ("shelved", "asked_at"),
        ("page_address", "kept_at"),
        ("cited_address", "kept_at"),
    ):
        op.drop_index(f"ix_{table}_{column}")
        op.create_index(f"ix_{_RENAMED[table]}_{column}", table, [column])
    for before, after in _RENAMED.items():
        op.rename_table(before, after)
    for index in ("audit_by_start", "audit_by_domain"):
        op.drop_index(index)
    # In place: rebuilding the table would cascade to every row that belongs to an audit.
    op.execute("ALTER TABLE audit RENAME COLUMN start TO site_id")
    op.execute("ALTER TABLE audit DROP COLUMN reusable")
    op.execute("ALTER TABLE audit DROP COLUMN previous_id")
    for name in ("incomplete", "country", "rivals_key", "brief", "sector", "priority", "platform"):
        op.add_column("audit", sa.Column(name, sa.String()))
    flags = {"audit": ("fresh", "by_admin", "is_baseline", "was_published"), "spend": ("by_admin",)}
    for table, names in flags.items():
        for name in names:
            flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
            op.add_column(table, flag)
    op.add_column("trail", sa.Column("result", sa.String()))
    op.add_column("catalog_version", sa.Column("sentences", sa.String()))
    op.create_index("audit_by_site", "audit", ["site_id", "created_at"])
    op.create_index("audit_by_sector", "audit", ["sector", "created_at"])
    op.create_index("audit_by_gap", "audit", ["incomplete", "created_at"])


def _create_tables() -> None:
    def column(name: str, kind: Any = sa.String, **options: Any) -> sa.Column[Any]:
        return sa.Column(name, kind, nullable=False, **options)

    def optional(name: str, kind: Any = sa.String, **options: Any) -> sa.Column[Any]:
        return sa.Column(name, kind, nullable=True, **options)

    def part_of(table: str, *, nullable: bool = False, index: bool = False) -> sa.Column[Any]:
        owner = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
        return sa.Column(f"{table}_id", sa.String, owner, nullable=nullable, index=index)

    def create(table: str, *parts: Any) -> None:
        op.create_table(table, column("id", primary_key=True), *parts)

    create(
        "site",
        optional("url"),
        column("key", index=True),
        optional("final_key"),
        column("host", _SORTED, index=True),
        column("domain", _SORTED, index=True),
    )
    create(
        "contact",
        optional("email", _SORTED, index=True),
        optional("confirmed_at", _MOMENT),
        optional("consented_at", _MOMENT),
        optional("withdrawn_at", _MOMENT),
        optional("unsubscribed_at", _MOMENT),
    )
    create(
        "contact_change",
        part_of("contact", index=True),
        column("at", _MOMENT),
        column("change", sa.String(32)),
    )
    create(
        "request",
        column("link", index=True),
        column("created_at", _MOMENT, index=True),
        part_of("audit", index=True),
        column("site_id", index=True),
        column("language"),
        part_of("contact", nullable=True),
        optional("email"),
        optional("api_key"),
        optional("browser"),
        column("trusted", sa.Boolean),
        column("lead_id"),
        optional("baseline_id", index=True),
        column("baseline_is_private", sa.Boolean, server_default=sa.false()),
        column("monthly", sa.Boolean),
        column("note", server_default=""),
        column("set_aside", server_default=""),
        sa.Index("request_by_contact", "contact_id", "created_at"),
        sa.Index("request_by_api_key", "api_key", "created_at"),
        sa.Index("request_by_lead", "lead_id", "created_at"),
    )
    create(
        "watch",
        part_of("contact", nullable=True, index=True),
        column("lead_id", unique=True),
        column("site_id"),
        optional("email"),
        column("days", sa.Integer, server_default="30"),
        optional("pages", sa.Integer),
        optional("brief"),
        column("rivals", server_default=""),
        optional("last_run_at", _MOMENT),
        optional("score", sa.Integer),
        optional("attention", sa.String(32)),
        column("language"),
        optional("trade"),
        optional("town", sa.Integer),
        column("anywhere", sa.Boolean),
        optional("country"),
        column("due_at", _MOMENT, index=True),
    )
    create(
        "task",
        column("kind", sa.String(32)),
        part_of("request", nullable=True, index=True),
        part_of("contact", nullable=True, index=True),
        column("detail"),
        column("state", sa.String(32)),
        column("attempts", sa.Integer),
        column("due_at", _MOMENT),
        sa.Index("task_by_turn", "state", "due_at"),
    )
    op.create_table(
        "client_run",
        part_of("watch"),
        column("audit_id"),
        column("at", _MOMENT),
        column("link"),
        column("figures"),
        sa.PrimaryKeyConstraint("watch_id", "audit_id"),
    )
    create(
        "prospect_list",
        column("created_at", _MOMENT),
        *map(column, ("name", "heading", "complaints")),
    )
    op.create_table(
        "prospect",
        part_of("prospect_list"),
        column("position", sa.Integer),
        part_of("request", index=True),
        column("cells"),
        sa.PrimaryKeyConstraint("prospect_list_id", "position"),
    )
    op.create_table(
        "cached_rival",
        column("key", primary_key=True),
        column("owner_key"),
        column("host_key"),
        column("until", _MOMENT, index=True),
        column("result"),
    )
    op.create_table(
        "private_part",
        part_of("audit"),
        column("part"),
        column("body"),
        column("kept_at", _MOMENT, index=True),
        sa.PrimaryKeyConstraint("audit_id", "part"),
    )


def _fill_sites(audits: dict[str, Row]) -> dict[str, Row]:
    """Page 0 was the typed URL, and page 1 is where it ended."""
    urls = {digest(url): url for (url,) in _select("url FROM page_url WHERE number = 0")}
    op.execute("DELETE FROM page_url WHERE number = 0")
    sites: dict[str, Row] = {}
    for audit in audits.values():
        start, domain = audit["start"], audit["domain"] or ""
        # An expired URL left its digest, and most are a bare domain.
        usual = (
            f"{scheme}://{www}{domain}/" for scheme in ("https", "http") for www in ("", "www.")
        )
        if url := urls.get(start) or next((url for url in usual if digest(url) == start), None):
            sites[start] = Site.at(url).model_dump()
        else:
            host = searchable_host(domain)
            sites[start] = Site(id=start, url=None, key=start, host=host, domain=host).model_dump()
    _insert("site", list(sites.values()))
    ends = _select("audit_id, url FROM page_url WHERE number = 1").all()
    _add_subjects("site", {(audit_id, key) for audit_id, url in ends for key in keys_of(url)})
    return sites


def _fill_contacts(leads: list[Row], unsubscribed: list[str]) -> None:
    blank = dict.fromkeys(
        ("email", "confirmed_at", "consented_at", "withdrawn_at", "unsubscribed_at")
    )
    contacts: defaultdict[str, Row] = defaultdict(blank.copy)
    for lead in sorted(leads, key=lambda lead: lead["created_at"]):
        if lead["email"]:
            name, _, domain = lead["email"].rpartition("@")
            contact = contacts[_mailbox(lead["email"])]
            contact["email"] = contact["email"] or f"{name.partition('+')[0] or name}@{domain}"
            for moment in ("confirmed_at", "consented_at"):
                contact[moment] = contact[moment] or lead[moment]
    changes = [
        {"id": secrets.token_hex(16), "contact_id": key, "at": contact[moment], "change": change}
        for key, contact in contacts.items()
        for change in ("confirmed", "consented")
        if contact[moment := f"{change}_at"]
    ]
    # When they unsubscribed was not recorded. Doing so withdraws consent.
    for contact in map(contacts.__getitem__, unsubscribed):
        contact["unsubscribed_at"] = datetime.now(UTC)
        if contact["consented_at"]:
            contact |= {"consented_at": None, "withdrawn_at": datetime.now(UTC)}
    _insert("contact", [{"id": key} | contact for key, contact in contacts.items()])
    _insert("contact_change", changes)


def _fill_requests(leads: list[Row], audits: dict[str, Row], sites: dict[str, Row]) -> None:
    """Each keeps its audit's id as its link. An audit whose leads were erased gets one too."""
    nobody = dict.fromkeys(("email", "api_key", "next_audit_at", "follows_id")) | {"language": "en"}
    orphans = [
        nobody | {"id": key, "audit_id": key, "created_at": audits[key]["created_at"]}
        for key in audits.keys() - {lead["audit_id"] for lead in leads}
    ]
    stopped = {key for (key,) in _select("id FROM contact WHERE unsubscribed_at IS NOT NULL")}
    first_requests: dict[object, str] = {}
    requests, watches = [], {}
    for lead in sorted([*leads, *orphans], key=lambda lead: lead["created_at"]):
        audit = audits[lead["audit_id"]]
        contact = lead["email"] and _mailbox(lead["email"])
        requester = contact or lead["api_key"] or lead["id"]
        lead_id = first_requests.setdefault((requester, sites[audit["start"]]["key"]), lead["id"])
        shared = {"contact_id": contact, "site_id": audit["start"], "lead_id": lead_id}
        shared |= {"email": lead["email"], "language": lead["language"]}
        requests.append(
            {name: lead[name] for name in ("id", "audit_id", "created_at", "api_key")}
            | {"baseline_id": lead["follows_id"] or audit["previous_id"]}
            | {"link": audit["id"], "trusted": True, "monthly": bool(lead["follows_id"])}
            | shared
        )
        if lead["next_audit_at"] and contact not in stopped:
            corrections = {name: audit[name] for name in ("trade", "town", "anywhere")}
            due = {"id": lead["id"], "due_at": lead["next_audit_at"]}
            watches[lead_id] = due | shared | corrections
    _insert("request", requests)
    _insert("watch", list(watches.values()))


def _index_reports() -> None:
    """Names as the reports spell them, and what left each audit without its answers."""
    names: set[tuple[str, str]] = set()
    for audit_id, visibility in _visibilities():
        answers = [answer for question in visibility["questions"] for answer in question["answers"]]
        shown = {mention["name"] for answer in answers for mention in answer["mentions"]}
        names.update((audit_id, fingerprint(name)) for name in shown if name)
        errors = [answer["trouble"] for answer in answers if answer["trouble"]]
        causes = [error for error in errors if error in _OPERATOR_ERRORS]
        if visibility["not_measured"] in ("over_budget", "no_answer"):
            causes += errors or [visibility["not_measured"]]
        if causes and causes[0] != "no_answer":
            mark = sa.text("UPDATE audit SET incomplete = :cause WHERE id = :id")
            op.get_bind().execute(mark, {"cause": causes[0], "id": audit_id})
    _add_subjects("name", names)


def _visibilities() -> Iterator[tuple[str, Row]]:
    body = sa.text("SELECT body FROM report WHERE audit_id = :id")
    for (audit_id,) in _select("audit_id FROM report").all():
        yield audit_id, json.loads(op.get_bind().scalar(body, {"id": audit_id}))["visibility"]


def _add_subjects(subject: str, pairs: set[tuple[str, str]]) -> None:
    known = _select(f"audit_id, key FROM audit_subject WHERE subject = '{subject}'")
    new = pairs - {tuple(row) for row in known}
    _insert("audit_subject", [{"audit_id": a, "subject": subject, "key": key} for a, key in new])


def _mailbox(email: str) -> str:
    """The digest under which format 1 kept an unsubscription."""
    name, _, domain = email.lower().rpartition("@")
    name = name.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        name, domain = name.replace(".", ""), "gmail.com"
    return digest(f"{name}@{domain}")


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _rows(table: str) -> list[Row]:
    return [dict(row) for row in op.get_bind().execute(_table(table).select()).mappings()]


def _select(query: str) -> Any:
    return op.get_bind().execute(sa.text(f"SELECT {query}"))


def _insert(table: str, rows: list[Row]) -> None:
    if rows:
        op.get_bind().execute(_table(table).insert(), rows)
