"""Walks everything that is stored about an audit, and fails on any room for free text."""

from datetime import datetime
from enum import Enum
from pathlib import Path
from types import NoneType
from typing import Annotated, Literal, get_args, get_origin, get_type_hints

import pytest
from annotated_types import Le
from pydantic_core import PydanticSerializationError

import audit
from audit.pipeline import CrawlResult
from audit.schema.record import Closed, Digest, Record
from audit.schema.report import Report
from audit.schema.screened import Screened
from audit.schema.visibility import Mention, Observation
from audit.visibility.inquiry import Plan


def open_fields(kind, path="", marks=()):
    origin, parts = get_origin(kind), get_args(kind)
    if kind == Digest or origin is Literal or kind in (bool, datetime, NoneType, Ellipsis):
        return
    if origin is Annotated:
        yield from open_fields(parts[0], path, parts[1:])
    elif origin:
        for part in parts:
            yield from open_fields(part, path)
    elif issubclass(kind, Record):
        hints = get_type_hints(kind, include_extras=True)
        for name in kind.model_fields:
            yield from open_fields(hints[name], f"{kind.__name__}.{name}")
    elif kind in (int, float):
        if not any(isinstance(bound, Le) for m in marks for bound in getattr(m, "metadata", ())):
            yield path
    elif not issubclass(kind, Enum) and not any(isinstance(mark, Closed) for mark in marks):
        yield f"{path} (screened)" if kind is Screened else path


@pytest.mark.parametrize("stored", [Report, CrawlResult, Plan, Observation])
def test_the_only_free_text_is_screened_questions_and_names(stored):
    allowed = ("Question.text", "Mention.name", "Competitor.name", "ObservedName.name")
    assert set(open_fields(stored)) <= {f"{path} (screened)" for path in allowed}


def test_the_walk_finds_an_open_string_and_an_unbounded_number():
    class Leaky(Record):
        notes: dict[Digest, tuple[str | None, ...]]
        number: int

    assert set(open_fields(Leaky)) == {"Leaky.notes", "Leaky.number"}


def test_screened_text_cannot_be_printed():
    mention = Mention(key="0" * 32, name="Zorblex")
    assert "Zorblex" not in repr(mention)
    for printing in (str, "{}".format):
        with pytest.raises(TypeError):
            printing(mention.name)
    with pytest.raises(PydanticSerializationError):
        mention.model_dump_json()


def test_only_the_gate_unseals_text_and_only_storage_dumps_it():
    def users_of(word):
        root = Path(audit.__file__).parent
        return {f.relative_to(root).parts[0] for f in root.rglob("*.py") if word in f.read_text()}

    assert users_of("unsealed") == {"schema", "gate"}
    assert users_of(".stored()") == {"db", "audits"}
