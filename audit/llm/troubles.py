"""Reduces whatever went wrong at a provider to a closed code. Its message is never kept."""

from typing import Any

from audit.schema.visibility import Trouble

_BY_CODE = {
    "insufficient_quota": Trouble.NO_QUOTA,
    "credit_balance_exhausted": Trouble.NO_QUOTA,
    "organization_spend_limit_exceeded": Trouble.NO_QUOTA,
    "project_spend_limit_exceeded": Trouble.NO_QUOTA,
    "organization_usage_limit_exceeded": Trouble.NO_QUOTA,
    "enforced_spend_limit_reached": Trouble.NO_QUOTA,
    "model_not_found": Trouble.MODEL_RETIRED,
    "rate_limit_exceeded": Trouble.RATE_LIMITED,
    "too_many_requests": Trouble.RATE_LIMITED,
    # A site's text can provoke these, so they must not alert the operator as a bad request would.
    "invalid_prompt": Trouble.REFUSED,
    "content_filter": Trouble.REFUSED,
    "bio_policy": Trouble.REFUSED,
    "misalignment_policy_violation": Trouble.REFUSED,
}
_BY_STATUS = {
    400: Trouble.BAD_REQUEST,
    401: Trouble.BAD_KEY,
    402: Trouble.NO_QUOTA,
    403: Trouble.BAD_KEY,
    404: Trouble.MODEL_RETIRED,
    408: Trouble.TIMED_OUT,
    422: Trouble.BAD_REQUEST,
    429: Trouble.RATE_LIMITED,
    504: Trouble.TIMED_OUT,
}


class TroubleError(Exception):
    def __init__(
        self, trouble: Trouble, retry_after: float | None = None, *, maybe_billed: bool = False
    ) -> None:
        super().__init__(trouble)
        self.trouble = trouble
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed


def trouble_of_code(code: object, otherwise: Trouble = Trouble.PROVIDER_ERROR) -> Trouble:
    return _BY_CODE.get(str(code), otherwise)


def trouble_of_status(status: int, body: Any) -> Trouble:
    trouble = _BY_STATUS.get(status, Trouble.PROVIDER_ERROR)
    # The openai SDK unwraps the error object and the anthropic SDK does not.
    error = body.get("error", body) if isinstance(body, dict) else None
    if not isinstance(error, dict):
        return trouble
    # Anthropic's spending cap has the status and type of a rate limit. Only its details differ.
    details = error.get("details")
    detailed_code = details.get("error_code") if isinstance(details, dict) else None
    for code in (error.get("code"), error.get("type"), detailed_code):
        trouble = trouble_of_code(code, trouble)
    return trouble
