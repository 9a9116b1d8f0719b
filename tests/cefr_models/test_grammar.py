import pytest

from cefr_models.grammar import constructions_above
from cefr_models.levels import Level


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("I have a red bed. What do you need?", Level.A1),
        ("My birthday is in May. It was interesting.", Level.A1),
        ("I am going to school. Tea or milk, which is good?", Level.A1),
        ("Have you ever been to Rome?", Level.A2),
        ("I’ve never tried it.", Level.A2),
        ("What were you doing?", Level.A2),
        ("Where would you go if you had a car?", Level.B1),
        ("He plays chess, which is hard.", Level.B1),
        ("How long have you been learning it?", Level.B2),
        ("That must have hurt, and you should have told me.", Level.B2),
        ("Were you to ask, I'd say no.", Level.C1),
    ],
)
def test_a_text_fits_the_level_of_its_hardest_construction(text, level):
    assert min(at for at in Level if not constructions_above(text, at)) == level
