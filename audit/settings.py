"""Every setting, read from the environment or `.env`. docs/settings.md explains each."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    SecretStr,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from audit.catalog_validation import problems_in
from audit.providers import OPENAI, PROVIDERS
from audit.schema.rivals import MOST_RIVALS
from audit.wording import Catalog

MOST_PAGES = 5000


def _looking_like(pattern: str, remedy: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(remedy)
        return value

    return AfterValidator(check)


_MAILBOX = r"[A-Za-z0-9.+_'-]+@[A-Za-z0-9.-]+"
WebAddress = Annotated[str, _looking_like(r"https?://[^\s/]+\S*", "start it with https://")]
Origin = Annotated[
    str, _looking_like(r"https?://[^\s/?#;]+/?", "write it as https://example.com, with no path")
]
Colour = Annotated[str, _looking_like("#[0-9a-fA-F]{6}", 'write it as "#1f4fd1"')]
Mailbox = Annotated[
    str,
    _looking_like(
        rf"{_MAILBOX}|[^<>@\n]*<{_MAILBOX}>", "give one address in ASCII, or Name <address>"
    ),
]


class SettingsError(Exception):
    """The message names the variable and never repeats its value, which may be a secret."""


@dataclass(frozen=True)
class Account:
    """The settings of one provider."""

    api_key: str = field(repr=False)
    base_url: str
    model: str
    requests_per_minute: int


def _provider_fields() -> Iterator[tuple[str, Any]]:
    for key, row in PROVIDERS.items():
        # These two are the provider's usual variables, with no prefix of ours.
        yield f"{key}_api_key", (SecretStr | None, Field(None, validation_alias=f"{key}_api_key"))
        yield f"{key}_base_url", (str, Field(row.base_url, validation_alias=f"{key}_base_url"))
        yield f"{key}_model", (str, row.model)
        yield f"{key}_requests_per_minute", (int, Field(row.requests_per_minute, ge=1))


if TYPE_CHECKING:
    _ProviderSettings = BaseSettings
else:
    _ProviderSettings = create_model("Providers", __base__=BaseSettings, **dict(_provider_fields()))


class Settings(_ProviderSettings):
    model_config = SettingsConfigDict(
        allow_inf_nan=False,
        env_prefix="SITEAUDIT_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
        validate_by_name=True,
    )

    state_dir: Path = Path("~/.local/state/siteaudit")
    database_url: SecretStr | None = None
    base_url: Origin = "http://localhost:8000"
    secret_key: SecretStr | None = None
    metrics_token: SecretStr | None = None
    trusted_proxies: int | None = Field(default=None, ge=0)
    allow_networks: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()
    pages: int = Field(default=25, ge=1, le=MOST_PAGES)
    rivals: int = Field(default=MOST_RIVALS, ge=0, le=MOST_RIVALS)

    operator_email: Mailbox | None = None
    operator_language: str = "en"
    smtp_url: SecretStr | None = None
    mail_from: Mailbox | None = None
    check_mail_domains: bool = True
    webhook_url: WebAddress | None = None
    webhook_secret: SecretStr | None = None

    brand_name: str = "siteaudit"
    brand_colour: Colour = "#1f4fd1"
    brand_logo: Path | None = None
    booking_url: WebAddress | None = None
    privacy_url: WebAddress | None = None
    embed_origins: Annotated[tuple[Origin, ...], NoDecode] = ()
    catalog_dir: Path | None = None

    # The reader, writer and extractor.
    model: str = "gpt-6-luna"
    model_api: Literal["responses", "chat"] = "responses"
    # A reader of the operator's own, reached over Chat Completions with no key.
    reader_base_url: WebAddress | None = None
    reader_model: str | None = None
    moderation_model: str = "omni-moderation-latest"
    model_timeout_seconds: float = Field(default=90, gt=0)
    questions: int = Field(default=12, ge=1, le=12)
    repeats: int = Field(default=1, ge=1, le=5)
    searches_per_answer: int = Field(default=1, ge=1, le=5)
    extra_questions: Annotated[tuple[str, ...], NoDecode] = ()

    daily_budget: float = Field(default=5, ge=0)
    client_budget: float = Field(default=10, ge=0)
    audits_per_client: int = Field(default=10, ge=1)
    audits_per_recipient: int = Field(default=5, ge=1)
    audits_per_domain: int = Field(default=10, ge=1)
    queue_size: int = Field(default=200, ge=1)
    concurrent_audits: int = Field(default=20, ge=1)
    takeover_seconds: float = Field(default=30, ge=3)
    proof_of_work: bool = True
    review_mode: bool = False
    retention_days: int | None = Field(default=None, ge=1)

    @property
    def accounts(self) -> dict[str, Account]:
        """The providers that have a key."""
        options = ("base_url", "model", "requests_per_minute")
        return {
            key: Account(secret.get_secret_value(), *(getattr(self, f"{key}_{o}") for o in options))
            for key in PROVIDERS
            if (secret := getattr(self, f"{key}_api_key"))
        }

    @property
    def webhook_key(self) -> bytes:
        """A secret in the form of Standard Webhooks is decoded, and any other used as it is."""
        secret = self.webhook_secret.get_secret_value() if self.webhook_secret else ""
        if not secret.startswith("whsec_"):
            return secret.encode()
        with suppress(ValueError):
            return base64.b64decode(secret.removeprefix("whsec_") + "==")
        return b""

    @field_validator("allow_networks", "embed_origins", mode="before")
    @classmethod
    def _split_on_commas(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("extra_questions", mode="before")
    @classmethod
    def _split_on_bars(cls, value: Any) -> Any:
        return (
            [part for part in value.split("|") if part.strip()] if isinstance(value, str) else value
        )

    @field_validator("base_url")
    @classmethod
    def _without_final_slash(cls, value: str) -> str:
        return value.rstrip("/")

    @field_validator("state_dir", "brand_logo", "catalog_dir")
    @classmethod
    def _absolute(cls, value: Path | None) -> Path | None:
        return value and value.expanduser().absolute()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.accounts and OPENAI not in self.accounts:
            raise ValueError(
                "set OPENAI_API_KEY too: every assistant's questions and names pass OpenAI's"
                " moderation"
            )
        if self.webhook_url and not self.webhook_key:
            raise ValueError(
                "SITEAUDIT_WEBHOOK_URL needs SITEAUDIT_WEBHOOK_SECRET: text, or whsec_ and base64"
            )
        if self.smtp_url and not (self.mail_from or self.operator_email):
            raise ValueError("SITEAUDIT_SMTP_URL needs SITEAUDIT_MAIL_FROM or _OPERATOR_EMAIL")
        if self.catalog_dir and not self.catalog_dir.is_dir():
            raise ValueError("SITEAUDIT_CATALOG_DIR is not a folder")
        if self.brand_logo and not self.brand_logo.is_file():
            raise ValueError("SITEAUDIT_BRAND_LOGO is not a file")
        return self


def open_catalog(settings: Settings) -> Catalog:
    """Raises SettingsError if the operator's wording would break a page."""
    folder = settings.catalog_dir
    if folder and (problems := problems_in(folder)):
        raise SettingsError("\n".join(problems))
    catalog = Catalog(folder)
    if settings.operator_language not in catalog.languages:
        raise SettingsError(f"SITEAUDIT_OPERATOR_LANGUAGE: choose {' or '.join(catalog.languages)}")
    return catalog


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        lines = (
            "".join(f"SITEAUDIT_{name}: ".upper() for name in error["loc"][:1])
            + error["msg"].removeprefix("Value error, ")
            for error in invalid.errors()
        )
        raise SettingsError("\n".join(lines)) from None
