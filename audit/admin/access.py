"""The admin's password and the API's keys, of which only hashes are kept, and the admin's log."""

import secrets
import shutil
import sys
from collections.abc import Sequence
from datetime import timedelta
from enum import Enum, auto
from pathlib import Path

from sqlmodel import Session, col, select
from werkzeug.security import check_password_hash, generate_password_hash

from audit.audits.limits import forget_uses, try_use
from audit.db.key_values import PAUSED, get_value, set_value
from audit.db.tables import AdminAction, ApiKey, new_token
from audit.schema.record import digest
from audit.service import Service

SHORTEST_PASSWORD = 12
GUESSES_PER_IP = 5
GUESSES_BY_STRANGERS = 100
GUESS_WINDOW = timedelta(minutes=15)

_PASSWORD = "admin_password"
_SESSION = "admin_session"
_ACTIONS_SHOWN = 100


class SignIn(Enum):
    ACCEPTED = auto()
    WRONG = auto()
    THROTTLED = auto()


def set_password(service: Service, password: str) -> None:
    hashed = generate_password_hash(password)
    with service.database.write() as session:
        set_value(session, _PASSWORD, hashed)
        end_sessions(session)
        session.add(AdminAction(action="set_password"))


def has_password(service: Service) -> bool:
    with service.database.read() as session:
        return bool(get_value(session, _PASSWORD))


def own_command() -> str:
    """How to run this installation, which `make run` does not put on the PATH."""
    script = Path(sys.executable).with_name("siteaudit")
    if not script.exists() or shutil.which("siteaudit") == str(script):
        return "siteaudit"
    return str(script.relative_to(Path.cwd()) if script.is_relative_to(Path.cwd()) else script)


def try_password(service: Service, password: str, ip: str, device: str | None) -> SignIn:
    """A device that has signed in before has an allowance of its own, which nobody else can use."""
    limits = {f"device {device}": GUESSES_PER_IP}
    if not device:
        limits = {f"ip {ip}": GUESSES_PER_IP, "strangers": GUESSES_BY_STRANGERS}
    # Counted before it is checked, so that guesses sent together gain nothing.
    with service.database.write() as session:
        hashed = get_value(session, _PASSWORD)
        # With the hash in each key, setting the password lifts every limit.
        keys = {service.keyed("guess", f"{hashed} {who}"): most for who, most in limits.items()}
        if not all(try_use(session, key, most, GUESS_WINDOW) for key, most in keys.items()):
            return SignIn.THROTTLED
    if not hashed or not check_password_hash(hashed, password):
        return SignIn.WRONG
    with service.database.write() as session:
        forget_uses(session, next(iter(keys)))
        session.add(AdminAction(action="sign_in"))
    return SignIn.ACCEPTED


def session_token(service: Service) -> str:
    """What a signed-in browser's cookie must hold. Changing it signs every browser out."""
    with service.database.read() as session:
        return get_value(session, _SESSION)


def end_sessions(session: Session) -> None:
    set_value(session, _SESSION, new_token())


def sign_out(service: Service) -> None:
    with service.database.write() as session:
        end_sessions(session)


def set_paused(service: Service, paused: bool) -> None:
    with service.database.write() as session:
        set_value(session, PAUSED, "yes" if paused else "")
        session.add(AdminAction(action="pause" if paused else "resume"))


def log_action(service: Service, action: str, about: str = "") -> None:
    with service.database.write() as session:
        session.add(AdminAction(action=action, about=about))


def recent_actions(service: Service) -> Sequence[AdminAction]:
    latest = select(AdminAction).order_by(col(AdminAction.at).desc()).limit(_ACTIONS_SHOWN)
    with service.database.read() as session:
        return session.exec(latest).all()


def create_api_key(service: Service, name: str) -> str | None:
    """None if the name is taken."""
    key = f"sa_{secrets.token_hex(24)}"
    with service.database.write() as session:
        if session.exec(select(ApiKey).where(ApiKey.name == name)).first():
            return None
        session.add(ApiKey(key=digest(key), name=name))
        session.add(AdminAction(action="create_api_key", about=name))
    return key


def revoke_api_key(service: Service, name: str) -> bool:
    with service.database.write() as session:
        if row := session.exec(select(ApiKey).where(ApiKey.name == name)).first():
            session.delete(row)
            session.add(AdminAction(action="revoke_api_key", about=name))
    return bool(row)


def find_api_key(service: Service, key: str) -> ApiKey | None:
    with service.database.read() as session:
        return session.get(ApiKey, digest(key))


def api_keys(service: Service) -> Sequence[ApiKey]:
    with service.database.read() as session:
        return session.exec(select(ApiKey).order_by(col(ApiKey.created_at))).all()
