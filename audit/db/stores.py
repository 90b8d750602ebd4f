"""What the pipeline and the gate keep and look up: cached answers, verdicts and the quarantine."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import BindParameter, bindparam
from sqlmodel import Session, col, delete, select

from audit.db.database import Database, retried_in_jobs
from audit.db.tables import ModerationVerdict, Quarantine, now
from audit.db.url_tables import CachedAnswer, CachedUrl
from audit.schema.visibility import Observation
from audit.site import keys_of

ANSWERS_KEPT = timedelta(days=7)


# Built once: every report page runs them.
_KEYS: BindParameter[str] = bindparam("keys", expanding=True)
_VERDICTS = select(ModerationVerdict.key, ModerationVerdict.clean).where(
    col(ModerationVerdict.key).in_(_KEYS)
)
_QUARANTINED = select(Quarantine.key).where(col(Quarantine.key).in_(_KEYS))


@dataclass(frozen=True)
class StoredAnswerCache:
    database: Database

    @retried_in_jobs
    def find(self, key: str) -> tuple[Observation, tuple[str, ...]] | None:
        urls = select(CachedUrl.url).filter_by(key=key).order_by(col(CachedUrl.position))
        with self.database.read() as session:
            row = session.get(CachedAnswer, key)
            if not row or row.asked_at <= now() - ANSWERS_KEPT:
                return None
            return Observation.model_validate_json(row.observation), tuple(session.exec(urls))

    @retried_in_jobs
    def keep(self, key: str, observation: Observation, urls: Sequence[str]) -> None:
        body = json.dumps(observation.stored())
        with self.database.write() as session:
            discard_answers(session, [key])
            session.add(CachedAnswer(key=key, asked_at=observation.asked_at, observation=body))
            session.flush()
            session.add_all(CachedUrl(key=key, position=n, url=u) for n, u in enumerate(urls))


def answers_involving(session: Session, key: str) -> list[str]:
    """The cached answers that read the site, or give the name, with this digest."""
    involved: defaultdict[str, set[str]] = defaultdict(set)
    for source in session.exec(select(CachedUrl)):
        involved[source.key] |= keys_of(source.url)
    for answer in session.exec(select(CachedAnswer)):
        # Read as plain JSON, since some may be of an older shape.
        for name in json.loads(answer.observation)["names"]:
            involved[answer.key] |= {name["key"], *name["aliases"]}
    return [answer for answer, keys in involved.items() if key in keys]


def discard_answers(session: Session, keys: Sequence[str]) -> None:
    session.exec(delete(CachedAnswer).where(col(CachedAnswer.key).in_(keys)))


@dataclass(frozen=True)
class StoredVerdicts:
    database: Database

    @retried_in_jobs
    def get(self, digests: Collection[str]) -> Mapping[str, bool]:
        with self.database.engine.connect() as connection:
            rows = connection.execute(_VERDICTS, {"keys": list(digests)})
            return {row.key: row.clean for row in rows}

    @retried_in_jobs
    def put(self, verdicts: Mapping[str, bool]) -> None:
        with self.database.write() as session:
            for key, clean in verdicts.items():
                session.merge(ModerationVerdict(key=key, clean=clean))


@dataclass(frozen=True)
class StoredQuarantine:
    database: Database

    @retried_in_jobs
    def among(self, keys: Collection[str]) -> Collection[str]:
        with self.database.engine.connect() as connection:
            return set(connection.scalars(_QUARANTINED, {"keys": list(keys)}))


def is_quarantined(session: Session, keys: Collection[str]) -> bool:
    return bool(session.connection().scalar(_QUARANTINED, {"keys": list(keys)}))
