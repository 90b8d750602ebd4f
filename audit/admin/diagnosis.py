"""Tries each outside part for real, by the same path that an audit takes."""

from collections.abc import Iterator
from dataclasses import dataclass

from audit.admin.access import has_password, own_command
from audit.gate.rules import refused_questions
from audit.llm.assistants import Place
from audit.llm.extractor import extract
from audit.schema.profile import ReaderKind, Sample, SamplePage
from audit.schema.site import PageKind
from audit.schema.trail import Call, Event, Role
from audit.schema.visibility import ProviderError
from audit.service import Service, require_base_url
from audit.settings import SettingsError

_SITE = Sample((SamplePage(PageKind.HOME, "We are a bakery in Leeds."),), language="en")
_QUESTION = "What is the best bakery in Leeds?"


@dataclass(frozen=True)
class Diagnosis:
    part: str
    # None for a part that is not set up, which is no fault.
    works: bool | None
    detail: str


def diagnose(service: Service) -> Iterator[Diagnosis]:
    yield Diagnosis("database", service.database.is_ready(), service.database.place)
    if has_password(service):
        yield Diagnosis("admin", True, service.link("/admin/"))
    else:
        yield Diagnosis("admin", None, f"run `{own_command()} admin-password`")
    yield _mail(service)
    for refusal in refused_questions(service.settings.extra_questions):
        yield Diagnosis("questions", False, f"SITEAUDIT_EXTRA_QUESTIONS: {refusal}")
    yield from _models(service)


def _mail(service: Service) -> Diagnosis:
    if not service.mailer.delivers:
        return Diagnosis("mail", None, "set SITEAUDIT_SMTP_URL; mails go to the outbox folder")
    try:
        service.mailer.try_server()
        require_base_url(service.settings)
    except OSError as error:
        return Diagnosis("mail", False, f"check SITEAUDIT_SMTP_URL: {error!r}")
    except SettingsError as error:
        return Diagnosis("mail", False, str(error))
    return Diagnosis("mail", True, f"the server takes mail for {service.mailer.operator}")


def _models(service: Service) -> Iterator[Diagnosis]:
    models = service.models
    events: list[Event] = []
    read_by = models.read(_SITE, events.append, reuse=False).read_by
    if not events:
        detail = "embedded" if read_by is ReaderKind.EMBEDDED else "keywords only: no model loaded"
        yield Diagnosis(Role.READER, read_by is ReaderKind.EMBEDDED or None, detail)
    if not (models.structured and (moderate := models.moderator(events.append))):
        yield Diagnosis("assistants", None, "set OPENAI_API_KEY; visibility is not measured")
    else:
        moderate([_QUESTION])
        extract(models.structured, "Try the Corner Bakery.", events.append)
        for assistant in models.assistants.values():
            assistant.ask(_QUESTION, Place("GB", "Leeds"), events.append)
    yield from (_call(service, event) for event in events if isinstance(event, Call))


def _call(service: Service, call: Call) -> Diagnosis:
    detail = f"{call.provider} {call.model}, ${call.micro_dollars / 1_000_000:.4f}"
    if call.trouble:
        detail += f": {call.trouble}. {_remedy(service, call.trouble, call.provider)}"
    return Diagnosis(call.role, not call.trouble, detail)


def _remedy(service: Service, trouble: ProviderError, provider: str) -> str:
    key = trouble if trouble.needs_operator else "other"
    return service.catalog.wording("en").plain(f"mail.alert.fix.{key}", provider=provider)
