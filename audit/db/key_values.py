"""Named values that every process shares: the generated secret, the password's hash, the pause."""

from sqlmodel import Session

from audit.db.tables import KeyValue

PAUSED = "paused"


def get_value(session: Session, name: str) -> str:
    row = session.get(KeyValue, name)
    return row.value if row else ""


def set_value(session: Session, name: str, value: str) -> None:
    session.merge(KeyValue(name=name, value=value))
