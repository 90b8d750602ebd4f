"""One attempt at a mail, a webhook or a re-rendering. What fails is due again later."""

from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused

from audit.audits.history import get_request
from audit.audits.notifications import alert_mail, client_alert_mail, mail_for, report_event
from audit.audits.rerendering import rerender_all
from audit.contacts.consent import find_contact
from audit.contacts.webhook import describe_contact, post_event
from audit.db.database import retried_in_jobs
from audit.db.tables import State, Task, TaskKind, TaskState, now
from audit.logs import log_event, log_failure
from audit.service import Service

FIRST_WAIT = timedelta(seconds=2)
LONGEST_WAIT = timedelta(minutes=15)
# About five days, for a mail server that answers and says no. An outage has no limit.
MOST_REFUSALS = 480


def attempt(service: Service, task_id: str, attempts_so_far: int) -> None:
    if not (task := _due(service, task_id, attempts_so_far)):
        return
    try:
        state = _perform(service, task)
    except Exception as error:
        log_failure(task.kind, error, task=task_id)
        is_final = (
            isinstance(error, SMTPRecipientsRefused | SMTPDataError)
            and task.attempts >= MOST_REFUSALS
        )
        state = TaskState.REFUSED if is_final else TaskState.PENDING
    log_event("Task tried", task=task_id, state=state)
    record_attempt(service, task_id, attempts_so_far, state)


@retried_in_jobs
def record_attempt(service: Service, task_id: str, attempts: int, state: TaskState | None) -> None:
    """With no state, the task is dropped. It is owed again if its report is published again."""
    with service.database.write() as session:
        if not (task := session.get(Task, task_id)):
            # It was erased while its mail was being written.
            service.mailer.discard_copy(task_id)
        elif not state:
            session.delete(task)
        elif task.attempts == attempts:
            task.state, task.attempts = state, attempts + 1
            task.due_at = now() + min(FIRST_WAIT * 2 ** min(attempts, 20), LONGEST_WAIT)


@retried_in_jobs
def _due(service: Service, task_id: str, attempts: int) -> Task | None:
    with service.database.read() as session:
        task = session.get(Task, task_id)
    return task if task and task.state is TaskState.PENDING and task.attempts == attempts else None


def _perform(service: Service, task: Task) -> TaskState | None:
    if task.kind is TaskKind.RERENDER_ALL:
        return TaskState.DONE if rerender_all(service, task) else TaskState.PENDING
    if task.kind is TaskKind.ALERT:
        return service.mailer.send(alert_mail(service, task.detail), task.id)
    if task.contact_id:
        lead = describe_contact(find_contact(service, task.contact_id))
        return _post(
            service, {"type": "contact.updated", "change": task.detail, "lead": lead}, task
        )
    request = get_request(service, task.request_id or "")
    if not request or request.audit.state is not State.PUBLISHED:
        return None
    if task.kind is TaskKind.WEBHOOK:
        return _post(service, report_event(service, request), task)
    if task.kind is TaskKind.CLIENT_ALERT:
        mail = client_alert_mail(service, request, task.detail)
    else:
        mail = mail_for(service, task.kind, request)
    return service.mailer.send(mail, task.id) if mail else TaskState.SKIPPED


def _post(service: Service, event: dict[str, object], task: Task) -> TaskState:
    if not service.settings.webhook_url:
        return TaskState.SKIPPED
    post_event(service.settings, event, task.id)
    return TaskState.DONE
