import numpy as np
import pytest

from audit.profile.encoder import Meanings, unit

DESCRIPTIONS = [[("aaa", 1)], [("bbb", 1)], [("ccc", 1)]]


class LetterCounter:
    def __init__(self, version="one"):
        self.version = version
        self.texts = []

    def encode(self, text):
        self.texts.append(text)
        return unit(np.array([text.count(letter) for letter in "abc"], dtype=np.float32))


def encoded_to_start(cache_dir, descriptions=DESCRIPTIONS, version="one"):
    encoder = LetterCounter(version)
    assert Meanings(encoder, descriptions, cache_dir).nearness(["abb"]).argmax() == 1
    return len(encoder.texts) - 1


def test_vectors_are_computed_once(tmp_path):
    assert [encoded_to_start(tmp_path / "cache") for _ in range(2)] == [3, 0]


@pytest.mark.parametrize(
    "change", [{"version": "two"}, {"descriptions": [[("a", 1)], *DESCRIPTIONS[1:]]}]
)
def test_another_model_or_catalog_gets_its_own_vectors(tmp_path, change):
    encoded_to_start(tmp_path)
    assert encoded_to_start(tmp_path, **change) == 3


@pytest.mark.parametrize("length", [0, 10, 140])
def test_a_damaged_file_is_replaced(tmp_path, length):
    encoded_to_start(tmp_path)
    [file] = tmp_path.glob("*.npy")
    file.write_bytes(file.read_bytes()[:length])
    assert [encoded_to_start(tmp_path) for _ in range(2)] == [3, 0]


def test_a_folder_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert encoded_to_start(tmp_path / "file" / "cache") == 3


def test_the_first_passage_counts_for_most(tmp_path):
    assert Meanings(LetterCounter(), DESCRIPTIONS, tmp_path).nearness(["c", "a"]).argmax() == 2
