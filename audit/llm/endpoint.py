"""The one path of every call to a model: paced, retried, validated, priced and noted."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Generic, TypeVar

from pydantic import ValidationError

from audit.llm.clients import Client, Sdk
from audit.llm.errors import CallFailedError
from audit.llm.prices import Usage, micro_dollars
from audit.llm.rate_limits import Backoff, Pace
from audit.llm.replies import Envelope
from audit.schema.record import Provider
from audit.schema.trail import Call, Note, Role
from audit.schema.visibility import ProviderError

Reply = TypeVar("Reply", bound=Envelope)
Result = TypeVar("Result")

# The pauses after a 5xx or a failure to connect. `Backoff` deals with a 429.
RETRY_SECONDS = (0.5, 2.0)
LONGEST_RETRY_AFTER = 30


@dataclass(frozen=True)
class Endpoint(Generic[Sdk]):
    """One model at one provider."""

    provider: Provider
    model: str
    client: Client[Sdk]
    pace: Pace | None = None
    backoff: Backoff = field(default_factory=Backoff)
    free: bool = False

    def cost(self, usage: Usage) -> int:
        return 0 if self.free else micro_dollars(self.provider, self.model, usage)

    def call(
        self,
        role: Role,
        request: Callable[[Sdk], bytes],
        shape: type[Reply],
        read: Callable[[Reply], Result],
        *,
        most: Usage,
        note: Note,
    ) -> Result | ProviderError:
        """A call that may have been billed without telling us how much is noted at its `most`."""
        started = monotonic()
        usage, model = most, self.model
        outcome: Result | ProviderError
        try:
            try:
                body = self._send(request)
            except CallFailedError as error:
                usage = most if error.maybe_billed else Usage()
                raise
            reply = shape.model_validate_json(body)
            usage, model = reply.used() or most, reply.model or model
            outcome = read(reply)
        except CallFailedError as error:
            outcome = error.trouble
        except ValidationError:
            outcome = ProviderError.BAD_REPLY
        note(
            Call(
                role=role,
                provider=self.provider,
                model=model,
                input_tokens=usage.input_tokens,
                output_tokens=usage.output_tokens,
                searches=usage.searches,
                micro_dollars=self.cost(usage),
                milliseconds=round((monotonic() - started) * 1000),
                trouble=outcome if isinstance(outcome, ProviderError) else None,
            )
        )
        return outcome

    def _send(self, request: Callable[[Sdk], bytes]) -> bytes:
        """Never repeats a request that may have been billed: an audit reserves for only one."""
        for pause in RETRY_SECONDS:
            try:
                return self._send_within_rate_limit(request)
            except CallFailedError as error:
                wait = pause if error.retry_after is None else error.retry_after
                is_transient = (
                    error.trouble is ProviderError.PROVIDER_ERROR and not error.maybe_billed
                )
                if not is_transient or wait > LONGEST_RETRY_AFTER:
                    raise
            # Calls that failed together should not come back together.
            sleep(wait * random.uniform(1, 1.5))
        return self._send_within_rate_limit(request)

    def _send_within_rate_limit(self, request: Callable[[Sdk], bytes]) -> bytes:
        queued_at = monotonic()
        while self._wait_for_pace() and self.backoff.wait_for_turn(queued_at):
            sent_at = monotonic()
            try:
                body = self.client.send(request)
            except CallFailedError as error:
                if error.trouble is not ProviderError.RATE_LIMITED:
                    raise
                if not self.backoff.refused(queued_at, sent_at, error.retry_after):
                    raise
            else:
                self.backoff.accepted()
                return body
        raise CallFailedError(ProviderError.RATE_LIMITED)

    def _wait_for_pace(self) -> bool:
        wait = self.pace.book() if self.pace else 0
        if wait:
            sleep(wait)
        return wait is not None
