import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.report.brand import Brand, contrast
from audit.report.html import stylesheet
from audit.settings import Settings
from tests.support.reports import BRAND


def theme(name):
    """The colours that the stylesheet gives a variable: light, then dark."""
    return re.findall(rf"--{name}: (#\w{{6}})", stylesheet(BRAND))[:2]


def test_contrast_follows_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)


@given(st.binary(min_size=3, max_size=3))
def test_any_colour_gives_shades_that_can_be_read(rgb):
    brand = Brand("Any", f"#{rgb.hex()}")
    for mode, shades in enumerate((brand.light, brand.dark)):
        grounds = [theme(name)[mode] for name in ("page", "surface", "sunken", "warn-tint")]
        for ground in (*grounds, shades.tint, shades.on_accent):
            assert contrast(shades.accent, ground) >= 4.5
        assert contrast(theme("soft")[mode], shades.tint) >= 4.5


def test_a_readable_colour_is_kept_as_it_is():
    assert Brand("Any", "#1f4fd1").light.accent == "#1f4fd1"


def test_the_logo_is_read_with_its_type(tmp_path):
    (tmp_path / "logo.SVG").write_bytes(b"<svg/>")
    brand = Brand.of(Settings(brand_logo=tmp_path / "logo.SVG"))
    assert (brand.logo, brand.logo_type) == (b"<svg/>", "image/svg+xml")
