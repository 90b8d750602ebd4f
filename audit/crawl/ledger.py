"""Every address that was asked for, under the number that findings call it by."""

from dataclasses import replace

from audit.crawl.reply import Reply
from audit.schema.facts import Visit
from audit.schema.urls import NumberedUrl


class Ledger:
    """Pages come first. Other addresses are numbered on demand, once the last page is in."""

    def __init__(self) -> None:
        self._visits: dict[str, Visit] = {}
        self._seen: dict[str, NumberedUrl] = {}
        self._numbers: dict[str, int] = {}
        self._page_count = 0

    def note(
        self,
        reply: Reply,
        content: str | None = None,
        *,
        page: int | None = None,
        soft_404: bool = False,
    ) -> None:
        self._visits[reply.asked] = replace(reply.visit(), page=page, soft_404=soft_404)
        self._see(reply.asked, reply, content)

    def note_page(self, reply: Reply, content: str) -> None:
        self._page_count = self._numbers[reply.url] = self._page_count + 1
        self.note(reply, content, page=self._page_count)
        self._visits[reply.url] = Visit(reply.url, reply.url, page=self._page_count)
        self._see(reply.url, reply, content)

    def note_file(self, reply: Reply) -> int:
        self._see(reply.asked, reply, reply.body_digest() if reply.ok else None)
        return self.number(reply.asked)

    def note_headers(self, reply: Reply) -> int:
        self._see(reply.asked, reply, None)
        return self.number(reply.asked)

    def page_at(self, url: str) -> int | None:
        visit = self._visits.get(url)
        return visit.page if visit else None

    def number(self, url: str) -> int:
        return self._numbers.setdefault(url, len(self._numbers) + 1)

    def visits(self) -> dict[str, Visit]:
        return {
            url: replace(
                visit, number=self.number(url), page=visit.page or self.page_at(visit.final_url)
            )
            for url, visit in self._visits.items()
        }

    def urls(self) -> tuple[NumberedUrl, ...]:
        return tuple(
            replace(self._seen[url], number=number)
            if url in self._seen
            else NumberedUrl(number, url)
            for url, number in self._numbers.items()
        )

    def _see(self, url: str, reply: Reply, content: str | None) -> None:
        self._seen.setdefault(url, NumberedUrl(0, url, reply.fetched_at, reply.status, content))
