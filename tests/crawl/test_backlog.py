from concurrent.futures import ThreadPoolExecutor, wait

from audit.crawl import parsing
from audit.crawl.backlog import Backlog
from tests.support.web import crawl, page, paths, urlset


def test_a_full_backlog_holds_a_request_until_another_audit_makes_room():
    backlog = Backlog(100)
    backlog.reserve("other", 80)
    backlog.reserve("ours", 20)
    with ThreadPoolExecutor(1) as thread:
        second = thread.submit(backlog.reserve, "ours", 20)
        had_to_wait = not wait([second], 0.05).done
        backlog.release("other", 20)
    assert had_to_wait


def test_a_crawl_reads_the_same_pages_when_others_have_taken_all_the_room(monkeypatch):
    links = [f"/p{n}" for n in range(20)]
    routes = {"/": page("Home", *links[:15]), "/sitemap.xml": urlset(*links)}
    routes |= {link: page(link) for link in links}
    unhindered = paths(crawl(routes)[0])
    full = Backlog(100)
    full.reserve("other", 100)
    monkeypatch.setattr(parsing, "BACKLOG", full)
    assert paths(crawl(routes)[0]) == unhindered
