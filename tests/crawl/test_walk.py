import random
import threading
import time

import pytest

from audit.schema.profile import Profile
from audit.schema.site import Failure, PageKind
from tests.support.facts import results_of
from tests.support.sites import Reply
from tests.support.web import crawl, page, paths, redirect, text, urlset


def site_of(*links):
    return {"/": page("Home", *links)} | {link: page(link, "/") for link in links}


def test_key_pages_come_first_then_a_page_from_each_section():
    many = [f"/{section}/item-{n}" for section in ("bikes", "parts") for n in range(20)]
    facts, _ = crawl(site_of(*many, "/kontakt", "/tarifs"), pages=5)
    assert paths(facts) == ["/", "/kontakt", "/tarifs", "/bikes/item-0", "/parts/item-0"]
    assert [page.number for page in facts.pages] == [1, 2, 3, 4, 5]
    assert not facts.complete


def test_the_sitemap_adds_pages_that_no_link_leads_to():
    facts, _ = crawl({"/": page(), "/lone": page("Lone"), "/sitemap.xml": urlset("/", "/lone")})
    assert (paths(facts), facts.complete) == (["/", "/lone"], True)


def test_only_the_start_page_is_read_against_robots_txt():
    facts, asked = crawl(site_of("/a") | {"/robots.txt": text("User-agent: *\nDisallow: /")})
    assert (sorted(asked), facts.complete) == (["/", "/robots.txt"], False)


def test_a_redirect_does_not_lead_us_past_robots_txt():
    rules = text("User-agent: siteaudit\nDisallow: /private")
    _, asked = crawl({"/": page("Home", "/a"), "/a": redirect("/private"), "/robots.txt": rules})
    assert "/a" in asked and "/private" not in asked


def test_we_always_say_who_we_are():
    agents = []

    def note(request):
        agents.append(request.headers["User-Agent"])
        return page()

    crawl({"*": note}, bot_url="https://audit.example/bot")
    assert len(agents) > 3
    assert all("siteaudit/" in agent and "+https://audit.example/bot" in agent for agent in agents)


def test_six_connections_are_used_and_no_more():
    ports, together = set(), threading.Barrier(6)

    def answer(request):
        ports.add(request.client_address[1])
        together.wait(timeout=10)
        return page(request.path)

    links = [f"/p{n}" for n in range(12)]
    facts, _ = crawl({"/": page("Home", *links)} | dict.fromkeys(links, answer))
    assert (len(facts.pages), len(ports)) == (13, 6)


def test_a_429_is_waited_out():
    answers = [page("A"), Reply("", 429, headers={"Retry-After": "1"})]
    facts, _ = crawl({"/": page("Home", "/a"), "/a": lambda _: answers.pop()})
    assert (paths(facts), facts.cut_short) == (["/", "/a"], None)


def test_a_lasting_429_ends_the_crawl():
    links = [f"/p{n}" for n in range(60)]
    facts, asked = crawl({"/": page("Home", *links)} | dict.fromkeys(links, text("", 429)))
    assert facts.cut_short is Failure.RATE_LIMITED
    assert len(set(asked) & set(links)) <= 12


def test_one_page_under_several_addresses_is_audited_once():
    home = page("Home", "/index.html", "/old", "/a", "/a?utm_source=x", "/A/")
    routes = {
        "/": home,
        "/index.html": home,
        "/old": redirect("/a"),
        "/a": page("A"),
        "/A/": page("A"),
    }
    assert paths(crawl(routes)[0]) == ["/", "/a"]


def test_a_soft_404_is_no_page():
    facts, _ = crawl({"/": page("Home", "/gone"), "*": page("Sorry")})
    assert paths(facts) == ["/"]
    assert sum(visit.soft_404 for visit in facts.visits.values()) == 1


def test_the_addresses_of_a_javascript_application_are_not_soft_404s():
    shell = '<title>App</title><div id="root"></div><script src="/app.js"></script>'
    assert paths(crawl({"*": shell, "/sitemap.xml": urlset("/a")})[0]) == ["/", "/a"]


def test_what_robots_txt_closes_to_search_crawlers_is_listed():
    rules = "User-agent: bingbot\nDisallow: /contact\nUser-agent: Googlebot\nDisallow: /assets/"
    head = '<link rel="stylesheet" href="/assets/a.css"><script src="/assets/matomo.js"></script>'
    facts, _ = crawl(
        {"/": page("Home", "/contact", "/about", head=head), "/robots.txt": text(rules)}
    )
    [key_page], [sheet] = facts.robots.blocked_key_pages, facts.robots.blocked_resources[1]
    assert facts.urls[key_page - 1].url.endswith("/contact")
    assert facts.urls[sheet - 1].url.endswith("/a.css")


def test_the_start_page_is_also_asked_for_in_a_crawlers_name():
    def home(request):
        return "<p>Go away" if "OAI-SearchBot" in request.headers["User-Agent"] else page()

    assert crawl({"/": home})[0].probes.words_for_crawler == 2


def test_linked_files_are_tried_but_not_audited():
    facts, _ = crawl({"/": page("Home", "/a.pdf", "/b.pdf"), "/a.pdf": text("%PDF")})
    assert (paths(facts), facts.summary().broken_links) == (["/"], 1)


def test_six_start_page_links_beyond_the_budget_are_tried_the_likeliest_to_be_broken_first():
    menu, listed = [f"/m{n}" for n in range(12)], [f"/s{n}" for n in range(12)]
    nav = "".join(f'<a href="{link}">Page</a>' for link in menu)
    routes = site_of(*menu, *listed) | {
        "/": page("Home", *listed, "/gone", head=f"<nav>{nav}</nav>"),
        "/sitemap.xml": urlset(*listed),
    }
    facts, asked = crawl(routes, pages=5)
    assert (len(facts.pages), facts.summary().broken_links) == (5, 1)
    assert sum(path in (*menu, *listed, "/gone") for path in asked) == 4 + 6


def test_a_link_tried_beyond_the_budget_takes_a_dead_pages_place_without_a_second_request():
    links = [f"/p{n}" for n in range(12)]
    facts, asked = crawl(site_of(*links) | {"/p8": text("", 404)}, pages=10)
    assert (paths(facts)[-1], asked.count("/p9")) == ("/p9", 1)


def test_links_that_do_something_are_not_followed():
    links = ["/?add-to-cart=3", "/logout", "/cdn-cgi/l/email-protection"]
    _, asked = crawl({"/": page("Home", *links)})
    assert not set(asked) & set(links)


@pytest.mark.parametrize("onward", ["/agenda/2027-01-{n}", "/list?sort={n}", "more/"])
def test_an_endless_calendar_facet_or_path_is_left(onward):
    count = iter(range(1, 999))
    facts, _ = crawl({"*": lambda request: page(request.path, onward.format(n=next(count)))})
    assert (len(facts.pages), facts.complete) == (4, False)


def test_endless_dead_links_end_the_crawl():
    _, asked = crawl({"/": page("Home", *(f"/p{n}" for n in range(500)))}, pages=2)
    assert len(asked) < 40


def test_a_site_under_a_path_is_kept_apart_from_its_neighbours():
    routes = {"/ann/": page("Ann", "a", "b", "/bob/"), "/ann/a": page("A"), "/ann/b": page("B")}
    facts, asked = crawl(routes, "/ann/")
    assert paths(facts) == ["/ann/", "/ann/a", "/ann/b"]
    assert "/ann/sitemap.xml" in asked and "/bob/" not in asked


def test_an_inner_page_leads_to_its_whole_site():
    facts, _ = crawl(site_of("/a") | {"/news/x": page("X", "/", "/a")}, "/news/x")
    assert paths(facts) == ["/news/x", "/", "/a"]


def test_the_order_of_replies_changes_nothing():
    def outcome(seed):
        delays = random.Random(seed)

        def answer(request):
            time.sleep(delays.random() / 50)
            number = int(request.path[2:] or 0)
            if number % 7 == 3:
                return redirect(f"/p{number + 1}") if number % 2 else text("", 404)
            return page(f"Page {number}", *(f"/p{(number * 5 + n) % 90}" for n in range(1, 9)))

        routes = dict.fromkeys(["/", *(f"/p{n}" for n in range(91))], answer)
        facts, _ = crawl(routes | {"/sitemap.xml": urlset("/p88", "/p89")})
        numbered = [(a.number, a.url.split("/", 3)[3]) for a in facts.urls]
        found = [
            (r.check, [(c.pages, c.targets) for c in r.causes])
            for r in results_of(facts, Profile())
        ]
        return numbered, facts.summary(), found

    assert outcome(1) == outcome(2) == outcome(3)


def test_the_sample_is_handed_on_before_the_crawl_ends():
    samples, handed = [], threading.Event()

    def late(_):
        return page("Late") if handed.wait(10) else text("", 500)

    routes = site_of("/late", "/contact", "/about") | {"/late": late}
    facts, _ = crawl(routes, on_sample=lambda sample: (samples.append(sample), handed.set()))
    [sample] = samples
    assert [page.kind for page in sample.pages] == [PageKind.HOME, PageKind.CONTACT, PageKind.ABOUT]
    assert "bicycles" in sample.pages[0].text
    assert (len(facts.pages), len(facts.cleaning)) == (4, 3)


def test_progress_ends_on_the_pages_read():
    steps = []
    crawl(site_of("/a", "/b") | {"/b": text("", 404)}, on_progress=lambda *step: steps.append(step))
    assert steps == [(1, 3), (2, 3), (2, 2)]


def test_pages_have_the_first_numbers_in_the_fix_list():
    facts, _ = crawl(site_of("/gone", "/a") | {"/gone": text("", 404)})
    first, second, third, *_ = facts.urls
    assert [first.url, second.url] == [page.url for page in facts.pages]
    assert first.content_digest and first.fetched_at
    assert (third.number, third.status) == (3, 404)
