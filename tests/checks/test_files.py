import pytest

from audit.checks import files
from audit.schema.findings import Case
from tests.support.facts import a_site, findings, verdict
from tests.support.pages import a_page
from tests.support.sites import Reply
from tests.support.web import crawl, page, text


def a_photo(size, methods=None):
    def answer(request):
        if methods is not None:
            methods.append(request.command)
        return Reply(b"x" * size, content_type="image/jpeg")

    return answer


def showing(*sources):
    return page() + "".join(f'<img src="{source}">' for source in sources)


def url_of(facts, number):
    return next(each for each in facts.urls if each.number == number)


@pytest.mark.parametrize(
    ("size", "expected"), [(900_000, "light"), (5_000_000, "heavy"), (9_000_000, "very_heavy")]
)
def test_a_page_is_weighed_without_downloading_its_files(size, expected):
    methods = []
    facts, _ = crawl({"/": showing("/a.jpg"), "/a.jpg": a_photo(size, methods)})
    assert (verdict(files.page_weight, facts), methods) == (expected, ["HEAD"])


def test_the_heavy_file_is_named_with_its_size_and_the_light_one_is_not():
    photos = {"/a.jpg": a_photo(100), "/b.jpg": a_photo(5_000_000)}
    facts, _ = crawl({"/": showing(*photos), **photos})
    [case] = findings(files.page_weight, facts)[0].cases
    assert (case.pages, case.numbers) == ((1,), {"kilobytes": 5000})
    assert url_of(facts, *case.targets).url.endswith("/b.jpg")


def test_files_that_we_could_not_weigh_earn_no_pass():
    facts, _ = crawl({"/": showing("/a.jpg"), "/a.jpg": text("No", 403)})
    assert verdict(files.page_weight, facts) == "not_measured"
    assert verdict(files.broken_resources, facts) == "not_measured"


def test_a_missing_file_is_paired_with_its_page_and_status():
    facts, _ = crawl({"/": showing("/a.jpg", "/gone.jpg"), "/a.jpg": a_photo(9)})
    [case] = findings(files.broken_resources, facts)[0].cases
    target = url_of(facts, *case.targets)
    assert (case.pages, target.url[-9:], target.status) == ((1,), "/gone.jpg", 404)


def test_a_page_sent_in_place_of_a_stylesheet_is_a_missing_file():
    facts, _ = crawl({"*": page(head="<link rel=stylesheet href=/a.css>")})
    assert verdict(files.broken_resources, facts) == "styles"


def test_a_server_that_mishandles_head_has_no_missing_file():
    def photo(request):
        return text("", 404) if request.command == "HEAD" else a_photo(9)(request)

    facts, _ = crawl({"/": showing("/a.jpg"), "/a.jpg": photo})
    assert verdict(files.broken_resources, facts) == "none"


def test_only_so_many_files_are_asked_for_and_none_that_robots_txt_closes():
    sources = ["/closed/a.js", *(f"/{n}.js" for n in range(90))]
    scripts = "".join(f"<script src={source}></script>" for source in sources)
    routes = {"/": page(head=scripts), "/robots.txt": text("User-agent: *\nDisallow: /closed")}
    _, asked = crawl(routes | dict.fromkeys(sources, text("start()")))
    assert [path for path in sources if path in asked] == sources[1:61]


@pytest.mark.parametrize(
    ("check", "fact"),
    [(files.mixed_content, "insecure_files"), (files.secure_forms, "insecure_form_urls")],
)
def test_an_insecure_address_is_a_numbered_target(check, fact):
    url = "http://shop.example/a"
    site = a_site(a_page(fields=1, **{fact: (url,)}), insecure_urls={url: 7})
    assert findings(check, site)[0].cases == (Case(pages=(1,), targets=(7,)),)
    assert verdict(check, a_site(a_page(fields=1))) == "secure"
    assert verdict(check, a_site(a_page(fields=1, url=url))) == "not_applicable"


def test_a_stylesheet_without_an_address_and_a_name_with_brackets_are_not_missing():
    html = page(head="<link rel=stylesheet href=#>") + """<p style="background:url('/a(1).jpg')">"""
    facts, _ = crawl({"/": html, "/a(1).jpg": a_photo(9)})
    assert verdict(files.broken_resources, facts) == "none"


@pytest.mark.parametrize(("attribute", "expected"), [("autoplay", "heavy"), ("controls", "light")])
def test_a_video_weighs_only_if_it_plays_by_itself(attribute, expected):
    html = showing("/a.jpg") + f"<video {attribute}><source src=/a.mp4></video>"
    facts, _ = crawl({"/": html, "/a.jpg": a_photo(9), "/a.mp4": a_photo(5_000_000)})
    assert verdict(files.page_weight, facts) == expected


@pytest.mark.parametrize(("path", "expected"), [("/gutters", "heavy"), ("/gallery", "light")])
def test_a_page_about_a_service_is_weighed_and_a_gallery_is_not(path, expected):
    routes = {"/": page("Mill", path) + "<img src=/a.jpg>", path: showing("/b.jpg")}
    facts, _ = crawl(routes | {"/a.jpg": a_photo(9), "/b.jpg": a_photo(5_000_000)})
    assert verdict(files.page_weight, facts) == expected
