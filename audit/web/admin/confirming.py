"""Whatever mails or deletes shows exactly what, and acts only if that is still so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from flask import request

from audit.admin.listing import describe_audits
from audit.contacts.mailer import Mail
from audit.db.tables import Audit, Request
from audit.schema.record import digest
from audit.web.context import page, service


@dataclass(frozen=True)
class Consequences:
    # The key of its title, explanation and button under `admin.confirm`.
    action: str
    mails: Sequence[Mail] = ()
    # Email addresses or sites, shown as a list.
    items: Sequence[str] = ()
    audits: Sequence[Audit] = ()
    requests: Sequence[Request] = ()
    cached_answers: int = 0
    urls: int = 0
    webhook: str | None = None

    @property
    def summary(self) -> str:
        rows = sorted([audit.id for audit in self.audits] + [each.id for each in self.requests])
        # A link's key holds the time at which it was made.
        mails = [(mail.to, re.sub(r"http\S+", "", mail.content.text)) for mail in self.mails]
        return digest(repr((self.action, mails, self.items, rows, self.webhook)))

    def are_confirmed(self) -> bool:
        return request.method == "POST" and request.form.get("confirmed") == self.summary

    def question(self, **fields: str) -> str:
        return page(
            "admin/confirm.html",
            what=self,
            listed=describe_audits(service(), self.audits),
            fields=fields,
            outdated="confirmed" in request.form,
        )
