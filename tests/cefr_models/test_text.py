import pytest
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.text import finished_sentences, pieces_of, sentences, spellings, untokenised, words


@pytest.mark.parametrize("apostrophe", ["'", "’"])
def test_contractions_and_compounds_are_one_word_each(apostrophe):
    assert spellings(f"I{apostrophe}m a know-it-all") == ["i'm", "a", "know-it-all"]


def test_abbreviations_and_decimals_do_not_end_a_sentence():
    text = 'Dr. Lee paid 3.50 for it. "Really?" So did I. Wow...'
    assert sentences(text) == ["Dr. Lee paid 3.50 for it.", '"Really?"', "So did I.", "Wow..."]


def test_an_unfinished_sentence_is_cut_off():
    assert finished_sentences("I like tea. And I went to see Mr.") == "I like tea."
    assert finished_sentences("I like") == ""


def test_a_corpus_tokenisation_is_undone():
    assert untokenised("I do n't know , it 's $ 5 .") == "I don't know, it's $5."


@given(st.text("ab I.!?'’-\n\"é5 "))
def test_no_word_is_lost_or_moved_by_cutting(text):
    assert all(text.startswith(word.text, word.start) for word in words(text))
    assert [w for piece in pieces_of(text, 3) for w in spellings(piece)] == spellings(text)
