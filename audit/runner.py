"""Where the stages run: in this process, or as the steps of a durable job."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

from audit.schema.findings import Evidence
from audit.schema.record import Record
from audit.schema.trail import Event, Note, Stage
from audit.schema.urls import CitedLink, NumberedUrl, PrivateName

R = TypeVar("R", bound=Record)
Progress = Callable[[Stage, int, int], None]


class Runner(Protocol):
    def run(self, shape: type[R], steps: Mapping[str, Callable[[Note], R]]) -> list[R]:
        """Run named steps side by side. Their results may be stored, so they hold no site text."""

    def progress(self, stage: Stage, done: int, total: int) -> None: ...

    def keep_crawl(self, urls: Sequence[NumberedUrl], evidence: Evidence | None, /) -> None:
        """There is no evidence if the site could not be read."""

    def keep_cited_urls(self, links: Sequence[CitedLink], /) -> None: ...

    def keep_private_names(self, names: Sequence[PrivateName], /) -> None: ...

    def cited_urls(self) -> Sequence[str]: ...


class MemoryRunner:
    def __init__(self, on_progress: Progress = lambda *_: None) -> None:
        self._on_progress = on_progress
        self.urls: list[NumberedUrl] = []
        self.links: list[CitedLink] = []
        self.evidence = Evidence()
        self.private_names: list[PrivateName] = []
        self.trail: list[Event] = []

    def run(self, shape: type[R], steps: Mapping[str, Callable[[Note], R]]) -> list[R]:
        with ThreadPoolExecutor(max(1, len(steps))) as pool:
            return list(pool.map(lambda step: step(self.trail.append), steps.values()))

    def progress(self, stage: Stage, done: int, total: int) -> None:
        self._on_progress(stage, done, total)

    def keep_crawl(self, urls: Sequence[NumberedUrl], evidence: Evidence | None) -> None:
        self.urls, self.evidence = list(urls), evidence or Evidence()

    def keep_cited_urls(self, links: Sequence[CitedLink]) -> None:
        self.links += links

    def keep_private_names(self, names: Sequence[PrivateName]) -> None:
        self.private_names += names

    def cited_urls(self) -> Sequence[str]:
        return [link.url for link in self.links]
