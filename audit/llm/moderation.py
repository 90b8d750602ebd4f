"""OpenAI's moderation, for the gate. Anything short of one verdict per text is no verdict."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import StrictBool

from audit.llm.endpoint import Endpoint
from audit.llm.errors import CallFailedError
from audit.llm.prices import Usage
from audit.llm.replies import Envelope, Part
from audit.schema.trail import Note, Role
from audit.schema.visibility import ProviderError

if TYPE_CHECKING:
    from openai import OpenAI

BATCH = 32


class _ModerationResult(Part):
    flagged: StrictBool


class _ModerationReply(Envelope):
    results: list[_ModerationResult]


def moderate(endpoint: Endpoint["OpenAI"], note: Note, texts: Sequence[str]) -> list[bool] | None:
    """True for each clean text."""
    clean: list[bool] = []
    for start in range(0, len(texts), BATCH):
        verdicts = _moderate_batch(endpoint, note, list(texts[start : start + BATCH]))
        if isinstance(verdicts, ProviderError):
            return None
        clean += verdicts
    return clean


def _moderate_batch(
    endpoint: Endpoint["OpenAI"], note: Note, texts: list[str]
) -> list[bool] | ProviderError:
    def request(sdk: "OpenAI") -> bytes:
        return sdk.moderations.with_raw_response.create(model=endpoint.model, input=texts).content

    def read(reply: _ModerationReply) -> list[bool]:
        if len(reply.results) != len(texts):
            raise CallFailedError(ProviderError.BAD_REPLY)
        return [not verdict.flagged for verdict in reply.results]

    return endpoint.call(Role.MODERATION, request, _ModerationReply, read, most=Usage(), note=note)
