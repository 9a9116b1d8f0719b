import pytest

from cefr_models.pronunciation import pronunciations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Computer", ["kəmˈpjuːtər"]),
        ("understand", ["ˌʌndərˈstænd"]),
        ("read", ["red", "riːd"]),
        ("organised", ["ˈɔːrɡəˌnaɪzd"]),
        ("know-it-all", ["noʊ ɪt ɔːl"]),
        ("gave up", ["ɡeɪv ʌp"]),
        ("zzxq", []),
        ("", []),
    ],
)
def test_a_word_is_written_in_ipa_with_its_stress(text, expected):
    assert pronunciations(text) == expected
