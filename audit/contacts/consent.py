"""What a contact has agreed to. Every change is recorded, and told to the operator's CRM."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete, insert, select

from audit.contacts.emails import mailbox_key, without_tag
from audit.db.tables import ChangeKind, Contact, ContactChange, Request, Task, TaskKind, Watch, now
from audit.service import Service


def contact_for(session: Session, email: str) -> Contact:
    contact = session.get(Contact, mailbox_key(email)) or Contact(id=mailbox_key(email))
    contact.email = contact.email or without_tag(email)
    session.add(contact)
    return contact


def find_contact(service: Service, contact_id: str) -> Contact | None:
    with service.database.read() as session:
        return session.get(Contact, contact_id)


def changes_of(session: Session, contact_ids: Sequence[str]) -> Sequence[ContactChange]:
    theirs = select(ContactChange).where(col(ContactChange.contact_id).in_(contact_ids))
    return session.exec(theirs.order_by(col(ContactChange.at))).all()


def consent_on_the_form(service: Service, session: Session, contact: Contact, proven: bool) -> None:
    """Anyone can type an address, so the form cannot overrule what its owner has chosen."""
    has_chosen = contact.confirmed_at or contact.withdrawn_at or contact.unsubscribed_at
    if proven or not has_chosen:
        _apply(service, session, contact, ChangeKind.CONSENTED)


def change_contact(service: Service, contact_id: str, change: ChangeKind) -> Contact:
    """For whoever holds a link from that mailbox."""
    with service.database.write() as session:
        # After erasure only the link is left, and a refusal must still hold.
        contact = session.get(Contact, contact_id) or Contact(id=contact_id)
        session.add(contact)
        _apply(service, session, contact, change)
    service.work_waiting.set()
    return contact


def forget_contact(session: Session, contact: Contact) -> None:
    """Deletes it with its requests, watches and history. Only a refusal is remembered."""
    session.exec(delete(Contact).where(col(Contact.id) == contact.id))
    if contact.withdrawn_at or contact.unsubscribed_at:
        refusal = contact.model_dump(include={"id", "withdrawn_at", "unsubscribed_at"})
        session.connection().execute(insert(Contact), refusal)


def _apply(service: Service, session: Session, contact: Contact, change: ChangeKind) -> None:
    if change in (ChangeKind.WITHDRAWN, ChangeKind.UNSUBSCRIBED):
        session.exec(delete(Watch).where(col(Watch.contact_id) == contact.id))
    match change:
        case ChangeKind.CONFIRMED if not contact.confirmed_at:
            contact.confirmed_at = now()
        case ChangeKind.CONSENTED if not (contact.consented_at or contact.unsubscribed_at):
            contact.consented_at, contact.withdrawn_at = now(), None
        case ChangeKind.WITHDRAWN if not contact.withdrawn_at:
            contact.consented_at, contact.withdrawn_at = None, now()
        case ChangeKind.UNSUBSCRIBED if not contact.unsubscribed_at:
            contact.unsubscribed_at = now()
            if contact.consented_at:
                contact.consented_at, contact.withdrawn_at = None, now()
        case ChangeKind.RESUBSCRIBED if contact.unsubscribed_at:
            contact.unsubscribed_at = None
        case _:
            return
    session.flush()
    session.add(ContactChange(contact_id=contact.id, change=change))
    # The CRM first hears of a contact with their first report, which says what they agreed to.
    has_asked = session.exec(select(Request.id).filter_by(contact_id=contact.id).limit(1)).first()
    if service.settings.webhook_url and has_asked:
        session.add(Task(kind=TaskKind.CONTACT_WEBHOOK, contact_id=contact.id, detail=change))
