"""Has pages read by a child process. `tasks` holds the child's side."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import nullcontext, suppress

from audit.crawl.limits import LIMITS
from audit.crawl.reply import Reply
from audit.crawl.walk import why_no_page
from audit.isolation.child import TaskError
from audit.isolation.pool import Lane
from audit.isolation.replies import json_as
from audit.schema.page_facts import Measured, PageFacts
from audit.schema.profile import Seen

# A megabyte of CSS takes a child some 100 MiB to parse, so only two do that at a time.
_HEAVY_BYTES = 500_000
_HEAVY_TURNS = threading.Semaphore(2)


def submit_page(lane: Lane, reply: Reply, *, is_start: bool = False) -> Future[Measured] | None:
    if not (reply.ok and reply.is_html):
        return None
    url = reply.url

    def decode(answer: bytes) -> Measured:
        measured = json_as(Measured)(answer)
        if measured.page and measured.page.url != url:
            raise ValueError("facts about another page")
        return measured

    return lane.submit(
        "audit.measure.tasks:measure",
        decode,
        reply.body,
        url=url,
        headers=_headers(reply),
        seconds=reply.seconds,
        is_start=is_start,
        is_cut=reply.truncated,
    )


def measure_start_page(lane: Lane, reply: Reply) -> PageFacts | None:
    """The page in a reply. If there is none, the reply's failure says why."""
    measuring = submit_page(lane, reply, is_start=True)
    with suppress(TaskError):
        if measuring and (page := measuring.result().page):
            return page
    if reply.ok:
        reply.failure = why_no_page(reply, is_html=measuring is not None)
    return None


def see_page(
    lane: Lane, reply: Reply, number: int, sheets: Mapping[str, bytes], *, wants_text: bool
) -> Seen:
    """Empty if the child failed."""
    is_heavy = len(reply.body) + sum(map(len, sheets.values())) > _HEAVY_BYTES
    with suppress(TaskError), _HEAVY_TURNS if is_heavy else nullcontext():
        return lane.submit(
            "audit.measure.tasks:see",
            json_as(Seen),
            reply.body[: LIMITS.styled_page_bytes],
            *sheets.values(),
            url=reply.url,
            headers=_headers(reply),
            number=number,
            sheet_urls=list(sheets),
            wants_text=wants_text,
        ).result()
    return Seen()


def _headers(reply: Reply) -> dict[str, str]:
    return {name.lower(): value for name, value in reply.headers.items()}
