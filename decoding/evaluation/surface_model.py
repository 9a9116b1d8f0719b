"""A judge of level that shares no feature with the scorer. It rewards rare words."""

import numpy as np
import pronouncing
from sklearn.linear_model import Ridge
from wordfreq import zipf_frequency

from cefr_models.levels import clamp
from cefr_models.text import sentences, spellings
from cefr_models.training.texts import model_written


class SurfaceModel:
    def __init__(self) -> None:
        rows = model_written(held_out=False)
        self._fit = Ridge().fit([_features(row.text) for row in rows], [row.level for row in rows])

    def level(self, text: str) -> float:
        found = sentences(text)
        levels = self._fit.predict([_features(sentence) for sentence in found])
        return clamp(np.average(levels, weights=[len(sentence) for sentence in found]))


def _features(sentence: str) -> list[float]:
    forms = spellings(sentence)
    frequencies = np.array([zipf_frequency(form, "en") for form in forms])
    spoken = [phones[0] for form in forms if (phones := pronouncing.phones_for_word(form))]
    syllables = np.array([*map(pronouncing.syllable_count, spoken)] or [1])
    return [
        np.log(syllables.sum() + 1),
        syllables.mean(),
        (syllables > 2).mean(),
        frequencies.mean(),
        frequencies.min(),
        (frequencies < 4.5).mean(),
        (frequencies < 3.5).mean(),
    ]
