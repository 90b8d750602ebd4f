"""What a client's page shows: its charts, the questions won and lost, and the faults fixed."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from audit.admin.charts import Chart, charts_of
from audit.admin.clients import Client, runs_of
from audit.audits.client_runs import named_shift
from audit.audits.history import find_audit
from audit.audits.reports import open_report
from audit.audits.urls import open_details
from audit.db.tables import ClientRun
from audit.db.url_tables import Site
from audit.report.view import View
from audit.schema.rivals import MOST_RIVALS
from audit.schema.runs import RunFigures
from audit.schema.visibility import Competitor, Mention
from audit.service import Service
from audit.site import owner_key


@dataclass(frozen=True)
class ClientHistory:
    runs: list[tuple[ClientRun, RunFigures]]
    charts: list[Chart]
    # Since the run before the latest.
    won: list[str]
    lost: list[str]

    @property
    def answered(self) -> list[RunFigures]:
        return [figures for _, figures in self.runs if figures.overall]

    @property
    def shift(self) -> int | None:
        return named_shift(*self.answered[-2:]) if len(self.answered) > 1 else None

    @property
    def fixed(self) -> list[tuple[datetime, str]]:
        return [(run.at, check) for run, figures in reversed(self.runs) for check in figures.fixed]


def history_of(service: Service, client: Client, language: str) -> ClientHistory:
    runs = [(run, run.parsed()) for run in runs_of(service, client.watch.id)]
    answered = [run.audit_id for run, figures in runs if figures.overall][-2:]
    audits = list(filter(None, (find_audit(service, audit_id) for audit_id in answered)))
    latest = open_details(service, audits[-1], language).view if audits else None
    now = _named_in(latest) if latest else {}
    before = _named_in(open_report(service, audits[0], language)) if len(audits) == 2 else {}
    sites = {owner_key(url): Site.at(url).label for url in client.watch.rivals.split()}
    names = _leading_rivals(latest, set(sites)) if latest else {}
    wording = service.catalog.wording(language)
    return ClientHistory(
        runs,
        charts_of([(run.at, figures) for run, figures in runs], wording, names, sites),
        won=[text for text, named in now.items() if named and before.get(text) is False],
        lost=[text for text, named in now.items() if not named and before.get(text)],
    )


def _named_in(view: View) -> dict[str, bool]:
    """For each question that was answered, whether any answer named the site."""
    return {
        text: any(answer.named for answer in question.answers)
        for text, question in zip(view.questions, view.report.visibility.questions, strict=True)
        if text and any(not answer.trouble for answer in question.answers)
    }


def _leading_rivals(view: View, own_choice: set[str]) -> dict[str, str]:
    """Their gated names, by key. Those whose sites the consultant named come first."""
    visibility = view.report.visibility
    answers = (answer for question in visibility.questions for answer in question.answers)
    chosen = (each for answer in answers for each in answer.mentions if each.site in own_choice)
    rivals: list[Mention | Competitor] = [*chosen, *visibility.competitors]
    names = {
        rival.key: text
        for rival in rivals
        if rival.name and (text := view.released.text(rival.name))
    }
    return dict(islice(names.items(), MOST_RIVALS))
