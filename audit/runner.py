"""Where the stages run: in this process, or as the steps of a durable job."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

from audit.schema.record import Record
from audit.schema.trail import Event, Note, Stage
from audit.schema.urls import CitedLink, NumberedUrl

R = TypeVar("R", bound=Record)
Progress = Callable[[Stage, int, int], None]


class Runner(Protocol):
    def run(self, shape: type[R], steps: Mapping[str, Callable[[Note], R]]) -> list[R]:
        """Run named steps side by side. Their results may be stored, so they hold no site text."""

    def progress(self, stage: Stage, done: int, total: int) -> None: ...

    def keep_page_urls(self, addresses: Sequence[NumberedUrl], /) -> None: ...

    def keep_cited_urls(self, links: Sequence[CitedLink], /) -> None: ...


class MemoryRunner:
    def __init__(self, on_progress: Progress = lambda *_: None) -> None:
        self._on_progress = on_progress
        self.urls: list[NumberedUrl] = []
        self.links: list[CitedLink] = []
        self.trail: list[Event] = []

    def run(self, shape: type[R], steps: Mapping[str, Callable[[Note], R]]) -> list[R]:
        with ThreadPoolExecutor(max(1, len(steps))) as pool:
            return list(pool.map(lambda step: step(self.trail.append), steps.values()))

    def progress(self, stage: Stage, done: int, total: int) -> None:
        self._on_progress(stage, done, total)

    def keep_page_urls(self, addresses: Sequence[NumberedUrl]) -> None:
        self.urls += addresses

    def keep_cited_urls(self, links: Sequence[CitedLink]) -> None:
        self.links += links
