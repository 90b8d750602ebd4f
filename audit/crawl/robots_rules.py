"""Matches addresses against the rules of a robots.txt. `allows` runs in a child process."""

from collections.abc import Callable
from functools import lru_cache, partial

from protego import Protego

from audit.isolation.child import TaskError
from audit.isolation.pool import Lane
from audit.isolation.replies import json_as

# An address may be searched once for each rule and wildcard, and a site can write 250,000.
# Shopify's default rules need fewer than this.
_MOST_SEARCHES_HERE = 300


def matcher_for(rules: str, lane: Lane | None) -> Callable[[str], bool]:
    """Whether the rules, one to a line, allow an address. A child applies those that are costly."""
    if lane is None or rules.count("\n") + rules.count("*") <= _MOST_SEARCHES_HERE:
        return _compiled(rules)
    file, has_failed = rules.encode(), False

    def ask_a_child(url: str) -> bool:
        nonlocal has_failed
        try:
            task = "audit.crawl.robots_rules:allows"
            return not has_failed and lane.submit(task, json_as(bool), file, url=url).result()
        except TaskError:
            # Rules that we cannot apply may forbid anything.
            has_failed = True
            return False

    return ask_a_child


def allows(rules: bytes, *, url: str) -> bool:
    return _compiled_recently(rules.decode())(url)


def _compiled(rules: str) -> Callable[[str], bool]:
    return partial(Protego.parse(f"user-agent: *\n{rules}").can_fetch, user_agent="any")


_compiled_recently = lru_cache(maxsize=4)(_compiled)
