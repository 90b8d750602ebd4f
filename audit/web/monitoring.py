"""Health, readiness and metrics. Figures come from the database, so any process gives the same."""

import hmac
from collections.abc import Iterator

from flask import Blueprint, Response, abort, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from audit.admin import listing
from audit.web.context import service

blueprint = Blueprint("monitoring", __name__)


@blueprint.get("/healthz")
def health() -> dict[str, bool]:
    return {"alive": True}


@blueprint.get("/readyz")
def readiness() -> tuple[dict[str, bool], int]:
    ready = service().database.is_ready()
    return {"ready": ready}, 200 if ready else 503


@blueprint.get("/metrics")
def metrics() -> Response:
    token, sent = service().settings.metrics_token, request.headers.get("Authorization", "")
    wanted = f"Bearer {token.get_secret_value()}" if token else abort(404)
    if not hmac.compare_digest(sent.encode(), wanted.encode()):
        abort(403)
    return Response(generate_latest(_Figures()), content_type=CONTENT_TYPE_LATEST)


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        audits = GaugeMetricFamily("siteaudit_audits", "Stored audits", labels=["state"])
        for state, count in listing.audits_by_state(service()).items():
            audits.add_metric([state], count)
        yield audits
        status = listing.status(service())
        for name, meaning, value in (
            ("oldest_unfinished_seconds", "Its age", status.oldest_unfinished.total_seconds()),
            ("incomplete_audits", "Those that lack answers", sum(status.incomplete.values())),
            ("tasks_pending", "Mails and webhooks to send", status.tasks_pending),
            ("tasks_retrying", "Those that have failed before", status.tasks_retrying),
            ("spent_today_dollars", "Spent or reserved", status.micro_dollars_today / 1_000_000),
            ("daily_budget_dollars", "The cap", service().settings.daily_budget),
            ("paused", "1 while new audits are refused", status.paused),
        ):
            yield GaugeMetricFamily(f"siteaudit_{name}", meaning, value=value)
