"""From an address to the facts about its site."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from audit.crawl.fetch import Fetcher, FetchOptions
from audit.crawl.guard import Guard
from audit.crawl.ledger import Ledger
from audit.crawl.limits import LIMITS, Limits
from audit.crawl.opening import open_as_guest, open_site
from audit.crawl.reply import Reply
from audit.crawl.robots import Robots, ask_for_robots
from audit.crawl.sitemaps import SitemapReader
from audit.crawl.typed_url import parse_typed_url
from audit.crawl.urls import Scope, bare_host, normalise, origin
from audit.crawl.walk import Walk, WalkHooks, refresh_target
from audit.isolation.heap import return_free_memory
from audit.isolation.pool import PARSERS, Lane
from audit.measure.files import FileProber, number_insecure_urls
from audit.measure.in_child import measure_start_page, submit_page
from audit.measure.kinds import kind_of_url
from audit.measure.permissions import measure_robots
from audit.measure.probing import Prober
from audit.measure.sampling import PageViewer, Sampler
from audit.schema.facts import SiteFacts
from audit.schema.page_facts import PageFacts, Sign
from audit.schema.profile import Sample
from audit.schema.site import Failure
from audit.site import owner_key

_MOST_REFRESHES = 2
_WORDS_IN_A_LOGIN, _LINKS_IN_A_LOGIN = 40, 5


@dataclass(frozen=True)
class _Entrance:
    """The start page and the rules for going further."""

    began_at: datetime
    typed: str
    reply: Reply
    page: PageFacts | None
    refreshed: bool
    robots: Robots
    robots_reply: Reply


def measure_site(
    url: str,
    guard: Guard,
    *,
    pages: int,
    bot_url: str | None = None,
    on_progress: Callable[[int, int], None] = lambda *_: None,
    on_sample: Callable[[Sample], None] | None = None,
    limits: Limits = LIMITS,
    as_guest: bool = False,
) -> SiteFacts:
    """Crawl the site. Nothing that it does can make this raise.

    `on_progress` gets the pages read and expected. `on_sample` is called from another thread, once
    the start page and its key pages are read, and never for a site that cannot be read.

    `as_guest` is for a site whose owner did not ask: even its start page is read only if robots.txt
    allows, and we pose as no other crawler.
    """
    with (
        ExitStack() as afterwards,
        ThreadPoolExecutor(1, "sitemaps") as sitemap_thread,
        ThreadPoolExecutor(1, "sample") as sample_thread,
        Fetcher(guard, limits, pages=pages, bot_url=bot_url) as fetcher,
        PARSERS.lane() as lane,
    ):
        afterwards.callback(return_free_memory)
        entrance = _enter(url, fetcher, lane, as_guest=as_guest)
        if entrance.page is None:
            return _unread(entrance)
        viewer = PageViewer(fetcher, lane, entrance.robots, entrance.reply.url)
        sampler = Sampler(viewer, sample_thread, on_sample)
        facts = _walk_and_probe(
            entrance, fetcher, lane, sampler, sitemap_thread, pages, on_progress, as_guest=as_guest
        )
        # The sample may wait long for a parser, and by now the other replies have been freed.
        return replace(facts, cleaning=sampler.close().result())


def page_text(url: str, guard: Guard) -> str:
    """What the reader would get from this page; empty if it cannot be read."""
    with Fetcher(guard) as fetcher, PARSERS.lane() as lane:
        entrance = _enter(url, fetcher, lane)
        if entrance.page is None:
            return ""
        viewer = PageViewer(fetcher, lane, entrance.robots, entrance.reply.url)
        return viewer.see(entrance.reply, 1, wants_text=True).text


def _enter(url: str, fetcher: Fetcher, lane: Lane, *, as_guest: bool = False) -> _Entrance:
    began_at = datetime.now(UTC)
    typed = normalise(url) or parse_typed_url(url)
    reply, robots = open_as_guest(typed, fetcher, lane) if as_guest else open_site(typed, fetcher)
    first, page = reply, measure_start_page(lane, reply)
    for _ in range(_MOST_REFRESHES):
        if not (page and (target := refresh_target(page))):
            break
        if as_guest and owner_key(target) != owner_key(typed):
            page, reply.failure = None, Failure.BAD_REDIRECT
            break
        options = FetchOptions(fetcher.limits.page_bytes, is_page=True, is_vital=True)
        onward = (
            open_as_guest(target, fetcher, lane)[0] if as_guest else fetcher.get(target, options)
        )
        if not (onward_page := measure_start_page(lane, onward)):
            break
        onward.asked, onward.redirects = first.asked, reply.redirects + onward.redirects + 1
        onward.via = (*reply.via, reply.url, *onward.via)
        reply, page = onward, onward_page
    if page and _is_only_a_login(page):
        page, reply.failure = None, Failure.LOGIN
    if page and Sign.PARKED in page.signs:
        page, reply.failure = None, Failure.PARKED
    if page and origin(reply.url) != origin(first.asked):
        robots = ask_for_robots(reply.url, fetcher)
    rules = robots.result()
    return _Entrance(
        began_at, typed, reply, page, reply is not first, Robots.of(rules, lane), rules
    )


def _walk_and_probe(
    entrance: _Entrance,
    fetcher: Fetcher,
    lane: Lane,
    sampler: Sampler,
    sitemap_thread: Executor,
    pages: int,
    on_progress: Callable[[int, int], None],
    *,
    as_guest: bool,
) -> SiteFacts:
    start, home, robots = entrance.reply, entrance.page, entrance.robots
    assert home
    scope = Scope.of(entrance.typed, start.url, (link.url for link in home.links))
    sitemap = sitemap_thread.submit(SitemapReader(fetcher, lane, robots, start.url, scope).read)
    prober = Prober(fetcher, robots, start, scope)
    file_prober = FileProber(fetcher, robots, home)

    def on_lull(has_asked_for_every_page: bool) -> None:
        if has_asked_for_every_page:
            file_prober.begin()
        if not as_guest:
            prober.pose_as_crawler()

    hooks = WalkHooks(submit_page, sampler.awaits, kind_of_url, sampler.offer, on_progress, on_lull)
    walk = Walk(fetcher, lane, robots, scope, hooks, pages)
    walk.begin(start, home)
    sampler.begin(start, home, {u: k for u, k in walk.key_links.items() if robots.allows(u)})
    walk.run(sitemap, prober.made_up)

    ledger = walk.ledger
    visits = ledger.visits()
    for file in sitemap.result().faulty_files:
        ledger.number(file)
    sampler.close()
    files = {} if walk.cut_short else file_prober.measure(walk.pages, ledger)
    return SiteFacts(
        now=entrance.began_at,
        start=visits[start.asked],
        pages=tuple(walk.pages),
        visits=visits,
        links=walk.links,
        files=files,
        insecure_urls=number_insecure_urls(walk.pages, ledger, fetcher.limits.insecure_urls),
        robots=measure_robots(
            robots, entrance.robots_reply, start.url, walk.pages, walk.key_links, ledger
        ),
        sitemap=sitemap.result(),
        llms_txt=prober.llms_txt(ledger),
        probes=prober.probes(ledger, home, partial(measure_start_page, lane)),
        certificate=start.certificate,
        via=start.via,
        complete=walk.is_complete,
        cut_short=walk.cut_short,
        moved=_is_another_domain(entrance.typed, start.url),
        refreshed=entrance.refreshed,
        # Last, as the lines above give out numbers.
        urls=ledger.urls(),
    )


def _is_only_a_login(page: PageFacts) -> bool:
    """Many shops have a sign-in form on every page, but beside their menu and text."""
    is_bare = page.word_count < _WORDS_IN_A_LOGIN and len(page.links) < _LINKS_IN_A_LOGIN
    return page.has_password_form and is_bare


def _unread(entrance: _Entrance) -> SiteFacts:
    ledger, reply = Ledger(), entrance.reply
    start = replace(reply.visit(), number=ledger.note_file(reply))
    robots = measure_robots(entrance.robots, entrance.robots_reply, reply.asked, [], (), ledger)
    return SiteFacts(now=entrance.began_at, start=start, robots=robots, urls=ledger.urls())


def _is_another_domain(typed: str, start: str) -> bool:
    before, after = (f".{bare_host(url)}" for url in (typed, start))
    return not (before.endswith(after) or after.endswith(before))
