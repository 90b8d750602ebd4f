"""What the API takes and gives, and its OpenAPI document."""

from datetime import datetime
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import models_json_schema

from audit import __version__
from audit.db.tables import State
from audit.report.document import Document
from audit.schema.brief import MOST_QUESTIONS
from audit.schema.rivals import MOST_RIVALS
from audit.schema.runs import Attention, RunFigures
from audit.settings import MOST_PAGES

PAGE_SIZE = 100


class NewAudit(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    url: str = Field(min_length=1, examples=["example.com"])
    language: str = "en"
    trade: str | None = Field(default=None, description="Overrules the reader: a key or a name.")
    town: str | None = Field(default=None, description='Such as "Springfield, Illinois".')
    country: str | None = Field(default=None, description="The market, as an ISO code.")
    rivals: list[str] = Field(
        default=[], max_length=MOST_RIVALS, description="Addresses of sites to compare it with."
    )
    questions: list[str] = Field(
        default=[], max_length=MOST_QUESTIONS, description="Asked in place of ours."
    )
    pages: int | None = Field(default=None, ge=1, le=MOST_PAGES, description="How many to read.")
    fresh: bool = Field(default=False, description="Do not reuse a recent audit.")


class AuditStatus(BaseModel):
    id: str
    state: State
    created_at: datetime
    domain: str | None
    percent: int
    score: int | None
    report_url: str


class AuditDetail(AuditStatus):
    report: Document | None = Field(description="Once the state is `published`.")


class AuditPage(BaseModel):
    audits: list[AuditStatus] = Field(description=f"The newest first, up to {PAGE_SIZE}.")
    next: str | None = Field(description="Pass as `after` for the following page.")


class ClientSummary(BaseModel):
    id: str
    url: str | None
    score: int | None
    attention: Attention | None
    next_audit_at: datetime


class ClientPage(BaseModel):
    clients: list[ClientSummary]
    next: int | None = Field(description="Pass as `page` for the following page.")


class Run(RunFigures):
    at: datetime
    report_url: str


class ClientRuns(BaseModel):
    runs: list[Run] = Field(description="The oldest first.")


class Problem(BaseModel):
    error: str = Field(description="A closed code.")
    message: str | None = None


def _json(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{model.__name__}"}}}


def _operation(
    name: str, summary: str, status: int, content: object, problems: dict[int, str], **more: object
) -> dict[str, Any]:
    problems = {400: "The request is malformed.", 401: "No valid key.", **problems}
    responses: dict[str, object] = {
        str(s): {"description": d, "content": _json(Problem)} for s, d in problems.items()
    }
    responses[str(status)] = {"description": summary, "content": content}
    return {"operationId": name, "summary": summary, "responses": responses, **more}


# Anyone may ask for it, and it takes about 25 ms to build.
@cache
def openapi(base_url: str, languages: tuple[str, ...]) -> dict[str, Any]:
    given = (AuditStatus, AuditDetail, AuditPage, ClientPage, ClientRuns, Problem)
    _, schemas = models_json_schema(
        [(NewAudit, "validation"), *((model, "serialization") for model in given)],
        ref_template="#/components/schemas/{model}",
    )
    schemas["$defs"][NewAudit.__name__]["properties"]["language"]["enum"] = list(languages)
    an_id = {"type": "string", "pattern": "^[0-9a-f]{32}$"}
    by_id = [{"name": "id", "in": "path", "required": True, "schema": an_id}]
    unknown = {404: "This key asked for no such audit."}
    refusals = {
        403: "The domain is quarantined.",
        413: "The body is too large.",
        422: "The address, trade, town, country or a question cannot be used.",
        429: "The domain's daily limit is reached.",
        503: "The queue is full, or the service is paused.",
    }
    submit = _operation(
        "submit",
        "Start an audit",
        202,
        _json(AuditStatus),
        refusals,
        requestBody={"required": True, "content": _json(NewAudit)},
    )
    after = [{"name": "after", "in": "query", "schema": an_id}]
    listing = _operation(
        "list", "This key's audits", 200, _json(AuditPage), unknown, parameters=after
    )
    poll = _operation("poll", "An audit", 200, _json(AuditDetail), unknown, parameters=by_id)
    numbered = [{"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1}}]
    clients = _operation(
        "clients", "The admin's clients", 200, _json(ClientPage), {}, parameters=numbered
    )
    history = _operation(
        "history",
        "A client's runs",
        200,
        _json(ClientRuns),
        {404: "No such client."},
        parameters=by_id,
    )
    private = {
        f"/audits/{{id}}/{file}": {
            "get": _operation(
                name,
                summary,
                200,
                {f"text/{file.partition('.')[2]}": {"schema": {"type": "string"}}},
                unknown | {409: "The report is not published."},
                parameters=by_id,
            )
        }
        for file, name, summary in (
            ("fix-list.csv", "fix_list", "Which address has which fault"),
            ("pages.csv", "page_list", "A row for each page"),
            ("details.html", "details", "The report with its addresses, as one file"),
        )
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "siteaudit", "version": __version__},
        "servers": [{"url": f"{base_url}/api/v1"}],
        "security": [{"key": []}],
        "paths": {
            "/audits": {"post": submit, "get": listing},
            "/audits/{id}": {"get": poll},
            **private,
            "/clients": {"get": clients},
            "/clients/{id}/history": {"get": history},
        },
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }
