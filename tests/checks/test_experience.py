import pytest

from audit.checks import experience
from tests.support.facts import a_site, verdict
from tests.support.pages import a_page


@pytest.mark.parametrize(
    ("seconds", "outcome"),
    [
        ([0.8, 0.1, 9], "prompt"),
        ([0.801] * 3, "sluggish"),
        ([1.8] * 3, "sluggish"),
        ([1.801] * 3, "slow"),
        ([9], "sluggish"),
    ],
)
def test_a_server_is_judged_by_its_usual_delay(seconds, outcome):
    assert (
        verdict(experience.response_time, a_site(*(a_page(seconds=s) for s in seconds))) == outcome
    )


@pytest.mark.parametrize(
    ("check", "facts", "outcome"),
    [
        (experience.compression, {}, "compressed"),
        (experience.compression, {"compressed": False, "size": 14_000}, "uncompressed"),
        (experience.compression, {"compressed": False, "size": 13_999}, "not_applicable"),
        (experience.html_size, {"size": 1_000_000}, "light"),
        (experience.html_size, {"size": 1_000_001}, "heavy"),
        (experience.html_size, {"size": 2**21 + 1}, "cut_off"),
        (experience.html_size, {"is_partial": True}, "read_in_part"),
        (experience.render_blocking, {"blocking_scripts": 5, "blocking_stylesheets": 10}, "few"),
        (experience.render_blocking, {"blocking_scripts": 6}, "many"),
        (experience.render_blocking, {"blocking_stylesheets": 16}, "many"),
        (experience.image_dimensions, {"images": 6, "unsized_images": 3}, "sized"),
        (experience.image_dimensions, {"images": 6, "unsized_images": 4}, "unsized"),
        (experience.mobile_viewport, {}, "set"),
        (experience.mobile_viewport, {"mobile_viewport": False}, "missing"),
        (experience.zoom, {}, "allowed"),
        (experience.zoom, {"zoom_blocked": True}, "blocked"),
        (experience.image_alt, {"images": 2}, "described"),
        (experience.image_alt, {"images": 2, "undescribed_images": 1}, "missing"),
        (experience.image_alt, {}, "not_applicable"),
        (experience.form_labels, {"fields": 2}, "labelled"),
        (experience.form_labels, {"fields": 2, "unlabelled_fields": 1}, "missing"),
    ],
)
def test_a_page_is_judged_by_what_slows_or_hinders_a_visitor(check, facts, outcome):
    assert check(a_page(**facts)).outcome.key == outcome
