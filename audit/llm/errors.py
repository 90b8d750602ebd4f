"""Reduces whatever went wrong at a provider to a closed code. Its message is never kept."""

from typing import Any

from audit.schema.visibility import ProviderError

_BY_CODE = {
    "insufficient_quota": ProviderError.NO_QUOTA,
    "credit_balance_exhausted": ProviderError.NO_QUOTA,
    "organization_spend_limit_exceeded": ProviderError.NO_QUOTA,
    "project_spend_limit_exceeded": ProviderError.NO_QUOTA,
    "organization_usage_limit_exceeded": ProviderError.NO_QUOTA,
    "enforced_spend_limit_reached": ProviderError.NO_QUOTA,
    "model_not_found": ProviderError.MODEL_RETIRED,
    "rate_limit_exceeded": ProviderError.RATE_LIMITED,
    "too_many_requests": ProviderError.RATE_LIMITED,
    # A site's text can provoke these, so they must not alert the operator as a bad request would.
    "invalid_prompt": ProviderError.REFUSED,
    "content_filter": ProviderError.REFUSED,
    "bio_policy": ProviderError.REFUSED,
    "misalignment_policy_violation": ProviderError.REFUSED,
}
_BY_STATUS = {
    400: ProviderError.BAD_REQUEST,
    401: ProviderError.BAD_KEY,
    402: ProviderError.NO_QUOTA,
    403: ProviderError.BAD_KEY,
    404: ProviderError.MODEL_RETIRED,
    408: ProviderError.TIMED_OUT,
    422: ProviderError.BAD_REQUEST,
    429: ProviderError.RATE_LIMITED,
    504: ProviderError.TIMED_OUT,
}


class CallFailedError(Exception):
    def __init__(
        self,
        trouble: ProviderError,
        retry_after: float | None = None,
        *,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(trouble)
        self.trouble = trouble
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed


def error_of_code(
    code: object, otherwise: ProviderError = ProviderError.PROVIDER_ERROR
) -> ProviderError:
    return _BY_CODE.get(str(code), otherwise)


def error_of_status(status: int, body: Any) -> ProviderError:
    trouble = _BY_STATUS.get(status, ProviderError.PROVIDER_ERROR)
    # The openai SDK unwraps the error object and the anthropic SDK does not.
    error = body.get("error", body) if isinstance(body, dict) else None
    if not isinstance(error, dict):
        return trouble
    # Anthropic's spending cap has the status and type of a rate limit. Only its details differ.
    details = error.get("details")
    detailed_code = details.get("error_code") if isinstance(details, dict) else None
    for code in (error.get("code"), error.get("type"), detailed_code):
        trouble = error_of_code(code, trouble)
    return trouble
