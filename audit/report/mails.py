"""The mails, as a subject, HTML and text. Sending them is another module's job."""

import re
from dataclasses import dataclass
from typing import Any

import css_inline
from markupsafe import Markup

from audit.providers import provider_name
from audit.report.brand import Brand
from audit.report.html import render
from audit.report.view import View
from audit.schema.visibility import ProviderError
from audit.wording import Wording, as_text

# The logo travels in the message, since mail programs hold back images from outside.
LOGO_ID = "logo@siteaudit"


@dataclass(frozen=True)
class RenderedMail:
    subject: str
    html: str
    text: str


def visitor_mail(
    view: View,
    brand: Brand,
    *,
    report_url: str,
    contact_url: str,
    unsubscribe_url: str,
    confirmed: bool,
    may_name: bool,
    monthly: bool = False,
) -> RenderedMail:
    """Without `may_name` it could be going to a stranger, and holds no domain and no business."""
    return _mail(
        "visitor",
        _subject("mail.visitor." + ("monthly_subject" if monthly else "subject"), view),
        view.wording,
        brand,
        view=view,
        domain=_inert(view.domain) if view.domain and may_name else None,
        may_name=may_name,
        report_url=report_url,
        contact_url=contact_url,
        confirmed=confirmed,
        unsubscribe_url=unsubscribe_url,
        monthly=monthly,
    )


def operator_mail(
    view: View,
    brand: Brand,
    *,
    report_url: str,
    admin_url: str,
    email: str,
    consent: str,
    flagged: bool,
) -> RenderedMail:
    say, score = view.wording.say, view.report.score
    lead = {
        "site": _inert(view.domain) if view.domain else say("mail.operator.unnamed_site"),
        "email": _inert(email),
        "business": view.business,
        "score": view.verdict.band if score is None else f"{score} {say('report.head.out_of')}",
        "consent": say(f"mail.operator.consent_{consent}"),
    }
    return _mail(
        "operator",
        _subject("mail.operator.subject", view),
        view.wording,
        brand,
        view=view,
        lead={label: value for label, value in lead.items() if value},
        report_url=report_url,
        admin_url=admin_url,
        may_name=True,
        flagged=flagged,
    )


def alert_mail(cause: str, wording: Wording, brand: Brand, admin_url: str) -> RenderedMail:
    """`cause` is "failed", a spent budget, or a provider and its error, as in "openai.bad_key"."""
    provider, _, error = cause.partition(".")
    if not error:
        key = "mail.failure" if cause == "failed" else f"mail.{cause}"
        parts = {part: wording.say(f"{key}.{part}") for part in ("trouble", "effect", "remedy")}
        subject = wording.plain(f"{key}.subject")
        return _mail("alert", subject, wording, brand, admin_url=admin_url, **parts)
    name = provider_name(provider, wording)
    remedy = error if ProviderError(error).needs_operator else "other"
    return _mail(
        "alert",
        wording.plain("mail.alert.subject", provider=name),
        wording,
        brand,
        trouble=wording.say(f"report.trouble.{error}"),
        effect=wording.say("mail.alert.effect"),
        remedy=wording.say(f"mail.alert.fix.{remedy}", provider=name),
        admin_url=admin_url,
    )


def client_alert_mail(
    view: View, brand: Brand, cause: str, site: str, admin_url: str
) -> RenderedMail:
    say = view.wording.say
    return _mail(
        "alert",
        view.wording.plain("mail.client.subject"),
        view.wording,
        brand,
        trouble=say(f"mail.client.{cause}", site=_inert(site)),
        effect=Markup(" ").join(view.change.sentences if view.change else ()),
        remedy=view.verdict.remedy
        or next((p.finding.action for p in view.plan), say("mail.client.look")),
        admin_url=admin_url,
    )


def _subject(key: str, view: View) -> str:
    if view.report.score is None:
        return view.wording.plain(f"{key}.unreadable")
    return view.wording.plain(f"{key}.scored", score=view.report.score)


def _inert(address: str) -> str:
    """Mail clients turn anything like a domain or an address into a link."""
    return re.sub(r"[.@:。]", r"[\g<0>]", address)


def _mail(name: str, subject: str, wording: Wording, brand: Brand, **context: Any) -> RenderedMail:
    html, text = (
        render(f"mail/{name}.{part}", wording, brand, subject=subject, logo_id=LOGO_ID, **context)
        for part in ("html", "txt")
    )
    inlined = css_inline.inline(html, link_tags="remove")
    return RenderedMail(
        subject, inlined, re.sub(r"\n{3,}", "\n\n", as_text(Markup(text))).strip() + "\n"
    )
