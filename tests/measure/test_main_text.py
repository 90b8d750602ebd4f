from datetime import date

import pytest

from audit.schema.page_facts import Sign
from tests.support.pages import json_ld, measured

ENGLISH = (
    "We repair bicycles of every age in a small workshop beside the canal. Bring yours in the "
    "morning and most jobs are done by the evening. Every repair starts with a free inspection "
    "and a written price, so that nothing on the bill comes as a surprise. "
)


@pytest.mark.parametrize(
    ("sign", "shown", "look_alike"),
    [
        (Sign.PHONE, "Tél. 01 99 00 12 34", "© 2019 - 2026"),
        (Sign.PHONE, "<a href=tel:+441134960123>Call</a>", "On 2026-05-12"),
        (Sign.EMAIL, "hello@shop.example", "Follow @shop.example"),
        (Sign.ABOUT_SECTION, "<h2>Qui sommes-nous ?</h2>", "<h2>Qui paie ?</h2>"),
        (Sign.FILLER, f"Lorem ipsum dolor. {ENGLISH}", f"<pre>Lorem ipsum dolor. {ENGLISH}"),
        (Sign.GARBLED, f"Ã©tÃ© {ENGLISH}", f"SÃO JOÃO {ENGLISH}"),
    ],
)
def test_a_sign_is_told_from_its_look_alike(sign, shown, look_alike):
    assert sign in measured(shown).signs
    assert sign not in measured(look_alike).signs


def test_menus_and_footers_are_not_main_text():
    plain = measured(f"<p>{ENGLISH}").main_text
    assert measured(f"<nav>One two</nav><p>{ENGLISH}<footer>Three</footer>").main_text == plain


def test_an_unclosed_menu_does_not_swallow_the_page():
    assert measured(f"<nav><h1>Repairs</h1><p>{ENGLISH}").main_text.words > 40


def test_paragraphs_in_a_layout_table_stay_apart():
    in_table = measured("<table><tr><td>" + f"<p>{ENGLISH}" * 9).main_text
    assert in_table.longest_paragraph == len(ENGLISH.split())


def test_the_language_comes_from_the_text_when_there_is_enough():
    assert measured(f"<html lang=fr><p>{ENGLISH * 3}").main_text.language == "en"
    assert measured("<html lang=fr><p>We repair bicycles.").main_text.language is None


def test_only_a_word_of_the_title_can_be_a_stuffed_keyword():
    body = f"<html lang=en><p>{(ENGLISH + 'The best plumber, plumber, plumber, plumber. ') * 4}"
    assert measured(f"<title>Plumber</title>{body}").main_text.keyword_percent == 7
    assert measured(f"<title>Leeds</title>{body}").main_text.keyword_percent == 0


def test_long_sentences_are_counted():
    main_text = measured(f"<html lang=en><p>{ENGLISH}{ENGLISH.replace('.', ',')}").main_text
    assert (main_text.sentences, main_text.long_sentences) == (4, 1)


def test_a_question_counts_only_with_its_answer():
    html = f"<h2>Why us?</h2><h2>How long does a repair take?</h2><p>{ENGLISH}"
    assert measured(html).main_text.answered_questions == 1


def test_only_downward_jumps_skip_a_heading_level():
    assert (
        measured("<h1>a</h1><h3>b</h3><h4>c</h4><h2>d</h2>").main_text.skipped_heading_levels == 1
    )


@pytest.mark.parametrize(
    "byline",
    [
        "Par Émile, le 1er mai 2026",
        "By Ada on May 1, 2026",
        json_ld({"@type": "BlogPosting", "author": "Ada", "datePublished": "2026-05-01"}),
    ],
)
def test_a_byline_is_found_in_the_text_or_the_markup(byline):
    assert Sign.AUTHOR | Sign.DATE in measured(byline, "/blog/a-post").signs
    assert not (Sign.AUTHOR | Sign.DATE) & measured(ENGLISH, "/blog/a-post").signs


def test_the_stated_day_of_publication_is_kept():
    html = "<meta property=article:published_time content=2026-05-01T09:00:00Z>"
    assert measured(html, "/blog/a-post").published == date(2026, 5, 1)
