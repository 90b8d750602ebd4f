"""The only tables with URLs or private names. Public reports and mails cannot import them."""

import unicodedata
from datetime import datetime
from typing import Self

from sqlmodel import Field, SQLModel

from audit.db.tables import SORTED_BY_BYTES, new_token, now, part_of
from audit.schema.record import digest
from audit.site import host_of, registrable_domain, start_key, unicode_host


def searchable_host(host: str) -> str:
    """The same for "www.Café.fr", "cafe.fr" and "xn--caf-dma.fr"."""
    letters = unicodedata.normalize("NFD", unicode_host(host.lower().removeprefix("www.")))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Site(SQLModel, table=True):
    """A start URL as it was typed. It is kept for as long as an audit or a request has it."""

    id: str = Field(primary_key=True)
    # None if it had already expired in format 1.
    url: str | None
    # `start_key` of the URL, and of where its redirects last ended.
    key: str = Field(index=True)
    final_key: str | None = None
    # For the admin's search.
    host: str = Field(sa_type=SORTED_BY_BYTES, index=True)
    domain: str = Field(sa_type=SORTED_BY_BYTES, index=True)

    @classmethod
    def at(cls, url: str) -> Self:
        host, domain = searchable_host(host_of(url)), searchable_host(registrable_domain(url) or "")
        return cls(id=digest(url), url=url, key=start_key(url), host=host, domain=domain)

    @property
    def label(self) -> str:
        """Such as "café.fr/menu". A stranger typed it, so it is for private pages, as text."""
        if not self.url:
            return self.host or self.id[:8]
        host, slash, rest = self.url.partition("://")[2].partition("/")
        return unicode_host(host.removeprefix("www.")) + (slash + rest).rstrip("/")


class PageUrl(SQLModel, table=True):
    __tablename__ = "page_url"

    audit_id: str = part_of("audit", primary_key=True)
    number: int = Field(primary_key=True)
    url: str
    kept_at: datetime = Field(default_factory=now, index=True)
    fetched_at: datetime | None = None
    status: int | None = None
    content_digest: str | None = None


class CitedUrl(SQLModel, table=True):
    __tablename__ = "cited_url"

    audit_id: str = part_of("audit", primary_key=True)
    question: int = Field(primary_key=True)
    answer: int = Field(primary_key=True)
    position: int = Field(primary_key=True)
    url: str
    kept_at: datetime = Field(default_factory=now, index=True)


class PrivatePart(SQLModel, table=True):
    """The JSON of an audit's evidence, or of one answer's private names."""

    __tablename__ = "private_part"

    audit_id: str = part_of("audit", primary_key=True)
    part: str = Field(primary_key=True)
    body: str
    kept_at: datetime = Field(default_factory=now, index=True)


class ProspectList(SQLModel, table=True):
    __tablename__ = "prospect_list"

    id: str = Field(default_factory=new_token, primary_key=True)
    created_at: datetime = Field(default_factory=now)
    # Of the file.
    name: str
    # JSON.
    heading: str
    # A line for each row or cell that could not be used.
    complaints: str = ""


class Prospect(SQLModel, table=True):
    prospect_list_id: str = part_of("prospect_list", primary_key=True)
    position: int = Field(primary_key=True)
    request_id: str = part_of("request", index=True)
    # JSON: its row, which may hold a person's details.
    cells: str


class CachedAnswer(SQLModel, table=True):
    """What was extracted from an answer to a catalog question."""

    __tablename__ = "cached_answer"

    key: str = Field(primary_key=True)
    asked_at: datetime = Field(index=True)
    observation: str


class CachedUrl(SQLModel, table=True):
    __tablename__ = "cached_url"

    key: str = Field(foreign_key="cached_answer.key", ondelete="CASCADE", primary_key=True)
    position: int = Field(primary_key=True)
    url: str
