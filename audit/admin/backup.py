"""A backup is one SQLite file, whichever database it came from or goes to."""

import shutil
import tempfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import URL, Connection, text
from sqlalchemy.exc import DatabaseError
from sqlmodel import SQLModel, col, func, select

from audit.admin.access import end_sessions
from audit.audits.states import start_over
from audit.db.database import Database
from audit.db.tables import UNFINISHED, AdminAction, ApiKey, Audit, Heartbeat, Request
from audit.settings import Settings


class BackupError(Exception):
    pass


@dataclass(frozen=True)
class Restored:
    """What the operator needs in order to repeat what was done after the backup."""

    last_activity: datetime | None
    api_keys: list[str]


def back_up(settings: Settings, file: Path) -> None:
    """Copies one consistent moment while the service runs. The file appears only when whole."""
    if file.exists():
        raise BackupError(f"{file} already exists")
    database = Database.open(settings, existing=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / "backup"
        copy = _migrated(draft)
        with database.engine.connect() as source, copy.write() as target:
            snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            source.execute(text("BEGIN" if database.file else snapshot))
            _copy_rows(source, target.connection())
            target.add(AdminAction(action="backup"))
        for each in (copy, database):
            each.engine.dispose()
        draft.rename(file)


def restore(settings: Settings, file: Path) -> Restored:
    """Into a database with no audits. A backup from an older release is migrated on the way."""
    database = Database.open(settings)
    with tempfile.TemporaryDirectory() as folder:
        copy = Database(_url_of(Path(shutil.copyfile(file, Path(folder) / "backup"))))
        try:
            with copy.engine.connect() as probe:
                probe.execute(text("SELECT 1 FROM alembic_version, audit LIMIT 1"))
        except DatabaseError:
            raise BackupError(f"{file} is not a siteaudit backup") from None
        copy.migrate()
        with copy.engine.connect() as source, database.write() as session:
            if session.exec(select(Audit.id).limit(1)).first():
                raise BackupError("the database already holds audits: restore into an empty one")
            for table in reversed(SQLModel.metadata.sorted_tables):
                session.connection().execute(table.delete())
            _copy_rows(source, session.connection())
            # Their jobs may have ended since the backup was made, so they need new ones.
            for audit in session.exec(select(Audit).where(col(Audit.state).in_(UNFINISHED))).all():
                start_over(audit)
            end_sessions(session)
            moments = (
                session.exec(select(func.max(c))).one()
                for c in (AdminAction.at, Request.created_at)
            )
            restored = Restored(
                max(filter(None, moments), default=None), [*session.exec(select(ApiKey.name))]
            )
        for each in (copy, database):
            each.engine.dispose()
    return restored


def _migrated(file: Path) -> Database:
    database = Database(_url_of(file))
    database.migrate()
    return database


def _url_of(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in SQLModel.metadata.sorted_tables:
        if table.name != Heartbeat.__tablename__:
            rows = source.execute(table.select().execution_options(yield_per=500))
            for batch in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in batch])
