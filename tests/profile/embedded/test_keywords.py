import pytest

from audit.profile.lexicon import Keywords, Topic

SCHOOL = Topic(["pupil"], names=["school"])
DRIVING_SCHOOL = Topic(["learner"], names=["driving school"])


def score(text, topic=SCHOOL, ignored=()):
    return Keywords([topic], ignored).scores(text)[0]


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("bakery", "BAKERIES"),
        ("gâteau", "nos gateaux"),
        ("école", "L’École"),
        ("e-bike", "e bikes"),
    ],
)
def test_case_accents_and_plurals_do_not_matter(keyword, text):
    assert score(text, Topic([keyword])) > 0


def test_a_keyword_is_not_found_inside_a_word():
    assert score("preschooler") == 0


def test_the_longest_phrase_takes_its_words():
    school, driving_school = Keywords([SCHOOL, DRIVING_SCHOOL]).scores("a driving school")
    assert school == 0 < driving_school


def test_an_ignored_phrase_hides_the_keyword_in_it():
    assert score("4 School Lane", ignored=["school lane"]) == 0


def test_a_name_counts_for_more_than_a_keyword():
    assert score("school") > score("pupil")


def test_a_mention_counts_for_less_further_down():
    assert score("school") > score("and " * 100 + "school") > 0


def test_a_new_keyword_adds_more_than_a_repeat():
    topic = Topic(["pupil", "teacher"])
    assert score("pupil teacher", topic) > score("pupil pupil", topic) > score("pupil", topic)


def test_a_keyword_that_topics_share_counts_for_less():
    assert Keywords([SCHOOL, Topic(["pupil"])]).scores("pupil")[0] < score("pupil")
