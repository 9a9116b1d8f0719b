"""What can be counted in a sentence: its length and how hard its words are."""

import math
from functools import cache

from cefr_models.vocabulary import Vocabulary, predictions

FEATURE_COUNT = 10


@cache
def _vocabulary() -> Vocabulary:
    """Predicted levels alone, so that a sentence's score does not depend on the word list."""
    return Vocabulary({}, predictions())


def surface_features(sentence: str) -> list[float]:
    """Each lies roughly between 0 and 1."""
    graded = list(_vocabulary().graded(sentence))
    levels = sorted((level for _, level in graded), reverse=True) + [0.0] * 3
    count = max(len(graded), 1)
    return [
        math.log(count) / 3,
        sum(len(word.text) for word, _ in graded) / count / 5,
        math.log1p(sentence.count(",") + sentence.count(";")),
        sum(levels) / count,
        math.log1p(sum(levels)) / 3,
        *(level / 4 for level in levels[:3]),
        *(math.log1p(sum(level > limit for level in levels)) for limit in (1.5, 2.7)),
    ]
