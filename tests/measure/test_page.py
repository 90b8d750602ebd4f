import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.measure.html import MOST_TAGS, TooComplex
from audit.measure.words import count_words
from audit.schema.site import Platform
from tests.support.pages import ORIGIN, measured

TEXT = "<p>We repair bicycles of every age in a small workshop beside the canal in Leeds.</p>" * 2
SCRIPT = "<script src=/app.js></script>"


@pytest.mark.parametrize(
    ("html", "fact", "value"),
    [
        ("<title> Fish &amp;\n chips </title>", "title_length", 12),
        ("<svg><title>Icon</title></svg>", "title_length", 0),
        ("<title>自転車</title>", "title_width", 6),
        ("<title>Accueil</title>", "placeholder_title", True),
        ("<title>Home | My Site</title>", "placeholder_title", True),
        ("<title>Home | Canal Cycles</title>", "placeholder_title", False),
        ("<META NAME=Description CONTENT='a  b'>", "description_length", 3),
        ("<h1 hidden>a</h1><template><h1>b</h1></template><noscript><h1>c</h1>", "h1_count", 1),
        ("<h1><img src=a></h1>", "empty_heading", True),
        ("<h1><img src=a alt=Cycles></h1>", "empty_heading", False),
        ("<h1>Bienvenue !</h1>", "greeting_heading", True),
        ("<h1>Welcome to Canal Cycles</h1>", "greeting_heading", False),
        ("<html lang=EN-gb>", "language", "en"),
        ("<html lang=fr_BE>", "country", "BE"),
        ("<html lang=english>", "declares_language", False),
        ("<html lang=gsw>", "declares_language", True),
        ("<p>é", "ambiguous_encoding", True),
        ("<meta charset=utf-8><p>é", "ambiguous_encoding", False),
        ("<meta name=twitter:image content=a.png>", "share_image", True),
        ("<meta property=og:image content=''>", "share_image", False),
        ("<link rel='shortcut icon' href=a>", "favicon", True),
        ("<p>one<p>two<script>a b</script><style>c d</style>", "word_count", 2),
    ],
)
def test_a_page_is_read_as_a_browser_reads_it(html, fact, value):
    assert getattr(measured(html), fact) == value


@pytest.mark.parametrize(
    ("html", "fact", "value"),
    [
        ("<img src=a><img src=b alt><img src=c alt=Bike>", "images_without_alt", 1),
        ("<p><img src=a><img src=b width=1><img role=none>", "undescribed_images", 1),
        ("<p hidden><img src=a>", "undescribed_images", 0),
        ("<p><img src=a><img src=b width=9 height=9><img src=c.svg>", "unsized_images", 1),
        ("<form><input id=a><input type=hidden><input type=submit>", "unlabelled_fields", 1),
        ("<form><label for=a>A</label><input id=a><label><input>", "unlabelled_fields", 0),
        ("<form><input aria-label=A><input tabindex=-1>", "unlabelled_fields", 0),
        ("<input type=Password>", "has_password_form", True),
        ("<form action=http://a></form><form action=/b>", "insecure_form_urls", ("http://a/",)),
        ("<script src=http://a></script><img src=http://b>", "insecure_files", ("http://a/",)),
        ("<img src=a.jpg><img src=b.jpg srcset=c.jpg>", "image_urls", (f"{ORIGIN}/a.jpg",)),
        ("<p style='background: url(a.jpg)'><img src=#>", "image_urls", (f"{ORIGIN}/a.jpg",)),
        (SCRIPT + "<script defer src=b></script><script>c</script>", "blocking_scripts", 1),
        ("<link rel=stylesheet href=a media=print>", "blocking_stylesheets", 0),
        ("<link rel=stylesheet href=a.css>", "stylesheets", (f"{ORIGIN}/a.css",)),
        ("<meta name=viewport content='width = device-width'>", "mobile_viewport", True),
        ("<meta name=viewport content='width=1024'>", "mobile_viewport", False),
        ("<meta name=viewport content='maximum-scale=1.0'>", "zoom_blocked", True),
        ("<meta name=viewport content='maximum-scale=5'>", "zoom_blocked", False),
        ("<script src=/wp-includes/a.js></script>", "platform", Platform.WORDPRESS),
        ("<p>We moved from WordPress: /wp-content/", "platform", None),
        ("<meta name=generator content=mkdocs-1.6>", "is_documentation", True),
    ],
)
def test_only_what_troubles_a_visitor_is_counted(html, fact, value):
    assert getattr(measured(html), fact) == value


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<div id=root></div>" + SCRIPT, "needs_javascript"),
        (
            "<nav><a href=/a>Our work</a></nav><div id=app>Loading…</div>" + SCRIPT,
            "needs_javascript",
        ),
        ("<body><noscript>Turn on JavaScript</noscript><p>Wait" + SCRIPT, "needs_javascript"),
        ("<div id=anything></div>" + SCRIPT, "needs_javascript"),
        ("<h1>Canal Cycles</h1><p>Back in May." + SCRIPT, None),
        ("<div id=root></div>", None),
        (f"<div id=root>{TEXT}</div>{SCRIPT}", None),
        (f"{TEXT}<div id=app></div>{SCRIPT}", None),
        (f"<div id=app></div><noscript>{TEXT * 3}</noscript>{SCRIPT}", "only_noscript"),
        ("<frameset><frame src=a.html></frameset>", "only_frames"),
        ("<h1>Find us</h1><iframe src='https://www.google.com/maps?q=York'></iframe>", None),
        ("<p><img src=flyer.jpg>" + SCRIPT, "only_images"),
    ],
)
def test_a_short_page_is_not_taken_for_an_empty_one(html, reason):
    page = measured(html)
    reasons = ("needs_javascript", "only_noscript", "only_frames", "only_images")
    assert next((name for name in reasons if getattr(page, name)), None) == reason


def test_an_article_about_missing_pages_is_not_a_missing_page():
    assert measured("<title>Page non trouvée | Cycles</title>").looks_not_found
    assert not measured(f"<title>Fixing error 404</title>{TEXT * 10}").looks_not_found


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 0),
        ("Oui\u00a0: « l’été » — déjà !", 3),
        ("Ремонт велосипедов", 2),
        ("自転車の修理。", 3),
    ],
)
def test_words_are_counted_in_any_script_and_marks_are_not(text, words):
    assert count_words(text) == words


def test_a_page_is_read_up_to_the_limit_on_tags():
    whole, cut = (measured("<br>" * (MOST_TAGS - less) + "<h1>End") for less in (1, 0))
    assert (whole.is_partial, whole.h1_count) == (False, 1)
    assert (cut.is_partial, cut.h1_count) == (True, 0)


def test_elements_that_the_parser_multiplies_are_refused_too():
    with pytest.raises(TooComplex):
        measured("<p>" + "".join(f"<b id={n}>" for n in range(20)) + "<p>x" * 10_000)


def test_deep_nesting_is_read():
    assert measured("<div>" * 20_000 + "two words").word_count == 2


_PIECES = st.sampled_from(
    [
        *("<a href=", "<base href=", "<link rel=canonical href=", "<html lang=", "http://[", "//"),
        *("<meta http-equiv=refresh content=0;url=", "<script type=application/ld+json>", ">"),
        *('{"@type":', '"Store","name":', "[", "}", "</script>", "<h1>", "<table>", "©", "\ud800"),
    ]
)


@given(st.lists(_PIECES | st.text(max_size=5)).map("".join), st.text(), st.booleans())
def test_any_text_can_be_measured(html, header, is_start):
    headers = {"Link": header, "X-Robots-Tag": header}
    page = measured(html, "/" if is_start else "/blog/a-post", headers)
    assert page.summary().word_count <= len(html)
