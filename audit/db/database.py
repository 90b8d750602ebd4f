"""Opens SQLite or PostgreSQL, migrates it, and hands out sessions."""

import ctypes
import itertools
import mmap
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import ParamSpec, Self, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event, exc, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlmodel import Session

from audit.db.key_values import get_value, set_value
from audit.db.tables import now
from audit.logs import log_failure
from audit.settings import Settings, SettingsError

P = ParamSpec("P")
T = TypeVar("T")

# PostgreSQL reports a session that it ended, or a server that is read-only, as an internal error.
OUTAGES = (exc.OperationalError, exc.InternalError, exc.TimeoutError)
SECONDS_BETWEEN_TRIES = 0.5
_TRIES_BETWEEN_LOGS = 120
_is_job = ContextVar("is_job", default=False)
# The number is any that no other program on the same database locks. The time-out frees the lock
# if its holder's machine vanishes; it is set here because PgBouncer refuses start-up options.
_LOCK_POSTGRES = (
    "SELECT set_config('idle_in_transaction_session_timeout', '20s', true),"
    f" pg_advisory_xact_lock({0x5173A0D1})"
)
# PgBouncer may give each transaction another connection, so nothing is prepared.
_POSTGRES_OPTIONS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "prepare_threshold": None}
_SECONDS_TO_WAIT_FOR_A_TURN = 20
_LEAST_FREE_BYTES = 1_000_000


@contextmanager
def as_a_job() -> Iterator[None]:
    before = _is_job.set(True)
    try:
        yield
    finally:
        _is_job.reset(before)


def retried_in_jobs(transaction: Callable[P, T]) -> Callable[P, T]:
    """For a function that opens its own session, and does no harm if it runs twice."""

    @wraps(transaction)
    def retried(*arguments: P.args, **named: P.kwargs) -> T:
        tries = itertools.count()
        while True:
            try:
                return transaction(*arguments, **named)
            except OUTAGES as error:
                if not _is_job.get():
                    raise
                if next(tries) % _TRIES_BETWEEN_LOGS == 0:
                    log_failure(transaction.__name__, error)
            time.sleep(SECONDS_BETWEEN_TRIES)

    return retried


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.file = _file(url)
        self.engine = _sqlite_engine(self.file) if self.file else _postgres_engine(url)
        # SQLite makes waiting writers sleep and poll; a lock hands over at once.
        self._turn_to_write = threading.Lock()
        # In shared memory, since `serve` runs its pages and its jobs in two processes.
        self._last_write_failed = ctypes.c_bool.from_buffer(mmap.mmap(-1, 1))

    @classmethod
    def open(cls, settings: Settings, *, existing: bool = False) -> Self:
        """With `existing`, a command run under the wrong settings does not act on a new file."""
        url = _url(settings)
        if existing and (file := _file(url)) and not file.exists():
            raise SettingsError(f"there is no database at {file}: set SITEAUDIT_STATE_DIR")
        try:
            settings.state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            database = cls(url)
            database.migrate()
        except OSError as error:
            raise SettingsError(f"SITEAUDIT_STATE_DIR must be writable: {error}") from None
        except exc.OperationalError as error:
            raise SettingsError(f"SITEAUDIT_DATABASE_URL cannot be opened: {error.orig}") from None
        return database

    @property
    def place(self) -> str:
        """Where it is, without any password."""
        return str(self.file or f"PostgreSQL at {self.url.host}/{self.url.database}")

    def read(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One writer at a time on every machine, so that a check and its write cannot be parted.

        Keep it short, and never call the network inside.
        """
        if not self._turn_to_write.acquire(timeout=_SECONDS_TO_WAIT_FOR_A_TURN):
            raise exc.TimeoutError("the writer before this one is stuck")
        try:
            with self.read() as session, session.begin():
                lock = "BEGIN IMMEDIATE" if self.file else _LOCK_POSTGRES
                session.connection().execute(text(lock))
                yield session
        except OUTAGES:
            self._last_write_failed.value = True
            raise
        finally:
            self._turn_to_write.release()

    def is_ready(self) -> bool:
        """Whether it answers and has room. Anyone may ask, so it writes only after a failure."""
        try:
            with self.write() if self._last_write_failed.value else self.read() as session:
                get_value(session, "ready_at")
                if self._last_write_failed.value:
                    set_value(session, "ready_at", now().isoformat())
        except OUTAGES:
            return False
        self._last_write_failed.value = False
        return not self.file or shutil.disk_usage(self.file).free >= _LEAST_FREE_BYTES

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, where deleted rows can still be read."""
        while self.file:
            with self.engine.connect() as connection:
                # It waits for readers, and says so if one outlasted the wait.
                if not connection.scalar(text("PRAGMA wal_checkpoint(TRUNCATE)")):
                    return
            time.sleep(0.1)

    def engine_for_jobs(self) -> Engine:
        """On SQLite a file of its own, so that jobs and pages do not wait on each other."""
        if not self.file:
            return _postgres_engine(self.url)
        engine = _sqlite_engine(self.file.with_stem(f"{self.file.stem}-jobs"))
        event.listen(engine, "handle_error", _full_disk_as_time_out)
        return engine

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "audit.db:migrations")
        with self.write() as session:
            config.attributes["connection"] = session.connection()
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise SettingsError("this database belongs to a newer siteaudit") from None


def _sqlite_engine(file: Path) -> Engine:
    # Made here so that it is private: it holds secrets and people's addresses.
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Changing to WAL fails at once, rather than waiting, when two processes try together.
    with FileLock(f"{file}.lock"):
        if not file.exists():
            file.touch(mode=0o600)
            first = sqlite3.connect(file)
            first.execute("PRAGMA journal_mode=WAL")
            first.close()
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": 60},
        pool_size=16,
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")

    return engine


def _postgres_engine(url: URL) -> Engine:
    return create_engine(
        url,
        connect_args=_POSTGRES_OPTIONS,
        pool_pre_ping=True,
        pool_timeout=5,
        hide_parameters=True,
    )


def _full_disk_as_time_out(failure: ExceptionContext) -> None:
    """DBOS retries a pool's time-out for ever, but would lose track of a job on a full disk."""
    code = getattr(failure.original_exception, "sqlite_errorcode", 0)
    if code & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        raise exc.TimeoutError("the disk is full")


def _file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.state_dir / "siteaudit.sqlite3"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (exc.ArgumentError, ValueError):
        raise SettingsError("SITEAUDIT_DATABASE_URL is not a database address") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise SettingsError("SITEAUDIT_DATABASE_URL must be postgresql://... or sqlite:///FILE")
