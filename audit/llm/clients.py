"""The SDK clients. Each SDK takes about a second to import, so none is loaded until it is used."""

import os
import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from types import ModuleType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from audit.llm.errors import CallFailedError, error_of_status
from audit.schema.visibility import ProviderError

if TYPE_CHECKING:
    from anthropic import Anthropic
    from openai import OpenAI

Sdk = TypeVar("Sdk")

CONNECT_SECONDS = 5
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


class Client(ABC, Generic[Sdk]):
    """One SDK client, shared by every thread."""

    def __init__(self, key: str, base_url: str, timeout: float) -> None:
        self._key = key
        self._base_url = base_url
        self._timeout = timeout
        self._built: tuple[ModuleType, Sdk] | None = None
        self._lock = threading.Lock()

    def ready(self) -> tuple[ModuleType, Sdk]:
        with self._lock:
            self._built = self._built or self._build()
            return self._built

    def send(self, request: Callable[[Sdk], bytes]) -> bytes:
        """The body of a successful reply. Both SDKs name their errors alike."""
        package, sdk = self.ready()
        try:
            return request(sdk)
        except package.APIStatusError as error:
            trouble = error_of_status(error.status_code, error.body)
            wait = retry_after_seconds(error.response.headers)
            # A gateway's time-out does not stop the model behind it.
            raise CallFailedError(
                trouble, wait, maybe_billed=trouble is ProviderError.TIMED_OUT
            ) from None
        except package.APIError as error:
            if _was_never_sent(error):
                raise CallFailedError(ProviderError.PROVIDER_ERROR) from None
            is_late = isinstance(error, package.APITimeoutError)
            trouble = ProviderError.TIMED_OUT if is_late else ProviderError.PROVIDER_ERROR
            raise CallFailedError(trouble, maybe_billed=True) from None

    @abstractmethod
    def _build(self) -> tuple[ModuleType, Sdk]: ...

    def _options(self, package: ModuleType) -> dict[str, Any]:
        return {
            "api_key": self._key,
            "base_url": self._base_url,
            "timeout": package.Timeout(self._timeout, connect=CONNECT_SECONDS),
            # The SDKs would retry an empty quota, and a time-out that may already be billed.
            "max_retries": 0,
        }


class OpenAIClient(Client["OpenAI"]):
    def _build(self) -> tuple[ModuleType, "OpenAI"]:
        import openai

        return openai, openai.OpenAI(**self._options(openai))


class CompatibleClient(OpenAIClient):
    """Another party's server, which must learn nothing of the operator's OpenAI account."""

    def _options(self, package: ModuleType) -> dict[str, Any]:
        # The SDK takes these headers from the environment, whichever server it is pointed at.
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        names = [line.partition(":")[0].strip() for line in custom if ":" in line]
        headers = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *names], package.omit)
        own_key = {"Authorization": f"Bearer {self._key}"}
        return super()._options(package) | {"default_headers": headers | own_key}


class AnthropicClient(Client["Anthropic"]):
    def _build(self) -> tuple[ModuleType, "Anthropic"]:
        import anthropic

        return anthropic, anthropic.Anthropic(**self._options(anthropic))


def retry_after_seconds(headers: Mapping[str, str]) -> float | None:
    """`Retry-After` is seconds or a date. OpenAI may add a finer figure in milliseconds."""
    milliseconds, asked = headers.get("retry-after-ms", ""), headers.get("retry-after", "")
    if _NUMBER.fullmatch(milliseconds):
        return float(milliseconds) / 1000
    if _NUMBER.fullmatch(asked):
        return float(asked)
    try:
        date = parsedate_tz(asked)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None


def _was_never_sent(error: Exception) -> bool:
    """Whether it failed before there was a connection. Both SDKs chain their client's error."""
    import httpx2

    # ConnectError covers DNS, a refusal and TLS. The last two are a malformed URL or key.
    unsent = (
        httpx2.ConnectError,
        httpx2.ConnectTimeout,
        httpx2.PoolTimeout,
        httpx2.ProxyError,
        httpx2.UnsupportedProtocol,
        httpx2.LocalProtocolError,
    )
    # With no cause, the SDK itself declined to send the request.
    return error.__cause__ is None or isinstance(error.__cause__, unsent)
