"""robots.txt, as RFC 9309 reads it.

Protego matches the paths. Groups are chosen here, because it would apply the rules for "Applebot"
to "Applebot-Extended", and copies every rule for every agent that a group names.
"""

import re
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial

from audit.crawl.crawlers import crawlers
from audit.crawl.fetch import TOKEN, Fetcher, FetchOptions
from audit.crawl.guard import Guard
from audit.crawl.reply import Reply, looks_like_html
from audit.crawl.robots_rules import matcher_for
from audit.crawl.urls import normalise, origin
from audit.isolation.pool import Lane
from audit.schema.site import Failure, RobotsTxt

# Crawlers forgive a missing colon and these spellings.
_LINE = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>diss?all?ow|diasllow|disallaw)"
    r"|(?P<sitemap>site-?maps?))(?:[ \t]*:|[ \t])(?=(?P<value>.*))",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"[A-Za-z][\w-]*[ \t]*:")
_PRODUCT_TOKEN = re.compile(r"[\w-]+|\*(?!\S)", re.ASCII)


class Robots:
    def __init__(
        self, text: str = "", state: RobotsTxt = RobotsTxt.FOUND, lane: Lane | None = None
    ) -> None:
        self.state = state
        self.sitemaps: list[str] = []
        self.bad_lines: list[int] = []
        self._rules: list[list[str]] = []
        self._groups_of: dict[str, list[int]] = {}
        self._matcher = lru_cache(maxsize=3)(partial(_merged, self._rules, lane))
        self._parse(text)

    @classmethod
    def of(cls, reply: Reply, lane: Lane | None = None) -> "Robots":
        if not reply.ok:
            return cls(state=RobotsTxt.UNREACHABLE if _is_outage(reply) else RobotsTxt.MISSING)
        text = reply.body.decode("utf-8-sig", errors="replace")
        # Half a rule would cover more than the whole of it.
        robots = cls(text.rpartition("\n")[0] if reply.truncated else text, lane=lane)
        if looks_like_html(reply.body) and not robots.has_groups:
            return cls(state=RobotsTxt.MISSING)
        return robots

    @property
    def has_groups(self) -> bool:
        return bool(self._groups_of)

    def allows(self, url: str, agent: str = TOKEN) -> bool:
        if self.state is RobotsTxt.UNREACHABLE:
            return False
        known = crawlers().get(agent)
        for name in (agent, known and known.follows, "*"):
            if name and (groups := self._groups_of.get(name.lower())):
                return self._matcher(tuple(groups))(url)
        return True

    def _parse(self, text: str) -> None:
        for number, written in enumerate(re.split(r"\r\n|\r|\n", text), 1):
            line = written.partition("#")[0].strip()
            found = _LINE.match(line)
            if not found:
                if line and not _EXTENSION.match(line):
                    self.bad_lines.append(number)
                continue
            value = found["value"].strip()
            if found["sitemap"]:
                self.sitemaps.append(value)
            elif found["agent"]:
                self._add_agent(value)
            elif self._rules:
                self._rules[-1].append(f"{'allow' if found['allow'] else 'disallow'}: {value}")
            else:
                self.bad_lines.append(number)

    def _add_agent(self, value: str) -> None:
        if not self._rules or self._rules[-1]:
            self._rules.append([])
        if token := _PRODUCT_TOKEN.match(value):
            groups = self._groups_of.setdefault(token[0].lower(), [])
            if len(self._rules) - 1 not in groups[-1:]:
                groups.append(len(self._rules) - 1)


def _merged(
    rules: list[list[str]], lane: Lane | None, groups: tuple[int, ...]
) -> Callable[[str], bool]:
    lines = dict.fromkeys(rule for group in groups for rule in rules[group])
    return matcher_for("\n".join(lines), lane)


def _is_outage(reply: Reply) -> bool:
    if reply.failure is Failure.BAD_REDIRECT or (
        reply.redirects and reply.failure is Failure.NOT_PUBLIC
    ):
        return False
    if reply.status is None or reply.status == 429 or reply.status >= 500:
        return True
    # A success whose body never came.
    return reply.failure in (Failure.TOO_SLOW, Failure.NO_CONNECTION, Failure.BAD_RESPONSE)


def is_kept_from_us(reply: Reply) -> bool:
    """Then its rules are unknown. Not so for a plain 403, which file hosts give for no file."""
    return reply.failure in (Failure.CHALLENGE, Failure.RATE_LIMITED, Failure.COOKIE_WALL)


def ask_for_robots(url: str, fetcher: Fetcher) -> Future[Reply]:
    options = FetchOptions(fetcher.limits.robots_bytes, is_vital=True)
    return fetcher.start(f"{origin(url)}/robots.txt", options)


def is_allowed(url: str, agent: str, guard: Guard) -> bool:
    """Whether the site's robots.txt lets this crawler read the address."""
    spelt = normalise(url, keep_tracking=True)
    if spelt is None:
        return False
    token = next((known for known in crawlers() if known.lower() == agent.lower()), agent)
    with Fetcher(guard) as fetcher:
        return Robots.of(ask_for_robots(spelt, fetcher).result()).allows(spelt, token)
