import pytest

from cefr_models.dictionary import non_words
from cefr_models.levels import Level


@pytest.mark.parametrize(
    ("word", "level"),
    [
        ("went", 0),
        ("children", 0),
        ("bigger", 0),
        ("colours", 0),
        ("travelled", 1),
        ("traveling", 1),
        ("realised", 2),
        ("don’t", 0),
        ("can't", 0),
        ("hobby's", 1),
        ("book", 0),
        ("butter", 2),
        ("know-it-all", 3),
        ("dog-opinion", 2),
        ("Ubiquitous", 4),
        ("UBIQUITOUS", 4),
        ("Paris", 0),
        ("Xiomara", 0),
        ("1999", 0),
        ("twenty-first-qzxv", 5),
        ("forty-two", 0),
        ("qzxv", 5),
    ],
)
def test_a_word_takes_the_level_of_its_lemma(vocabulary, word, level):
    assert vocabulary.level(word) == level


def test_a_word_off_the_list_has_the_forests_level(vocabulary):
    assert vocabulary.level("kitchen") < 1.5
    assert vocabulary.level("dadaists") > 3
    assert vocabulary.level("impersonate") > 3


def test_a_phrase_is_harder_than_its_words(vocabulary):
    assert vocabulary.above("He puts up with Rex's cuisine.", Level.A1) == [
        "puts up with",
        "cuisine",
    ]
    assert vocabulary.above("Put it up. With me.", Level.A1) == []
    assert vocabulary.above("I like cuisine.", Level.A1, known={"cuisine"}) == []


def test_only_lower_case_words_must_be_in_the_dictionary(vocabulary):
    text = "Zorg's neighbours didn't re-read the 3rd flarbish book in 2020."
    assert non_words(text, vocabulary) == ["flarbish"]
