from datetime import date

import pytest

from audit.crawl.listed_urls import Block, ListedUrls, packed
from audit.isolation.messages import encoded
from audit.isolation.replies import json_as


def test_it_reads_as_a_dict_of_all_that_was_added():
    first = {f"https://a.example/{n}": date(2026, 1, 1 + n % 28) for n in range(2500)}
    second = {"https://a.example/": None}
    listed = ListedUrls()
    for part in (first, {}, second):
        listed.extend(part.items())
    assert list(listed.items()) == list((first | second).items())
    assert (len(listed), "https://a.example/2500" in listed) == (2501, False)


@pytest.mark.parametrize(
    "block",
    [
        b"not compressed",
        *packed(["file:///etc/passwd"]),
        *packed(["https://a.example/é"]),
        *packed(["https://a.example/" + "a" * 3_000_000]),
    ],
    ids=range(4),
)
def test_a_block_from_a_child_must_hold_addresses_alone(block):
    [good] = packed(["https://a.example/"])
    assert json_as(list[Block])(encoded([good])) == [good]
    with pytest.raises(ValueError):
        json_as(list[Block])(encoded([good, block]))
