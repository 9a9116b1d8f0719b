"""The random forest that gives levels to words off the list."""

from pathlib import Path

import numpy as np
from breame.spelling import get_american_spelling
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GroupKFold, cross_val_predict
from tqdm import tqdm
from wordfreq import top_n_list, zipf_frequency

from cefr_models.dictionary import dictionary
from cefr_models.forms import forms, lemmas
from cefr_models.training.agreement import agreement
from cefr_models.training.word_features import WordFeatures, wordnet
from cefr_models.vocabulary import PREDICTIONS_FILE, Predictions
from cefr_models.word_lists import default_list_files, lowest_levels, read_word_list

# Words this common get a level even if the dictionary lacks them ("wifi").
_COMMON_WORDS = 30_000


def train_forest(folder: Path, seed: int) -> dict[str, float]:
    """Writes the table of predictions, and returns the cross-validated agreement."""
    entries = [entry for file in default_list_files() for entry in read_word_list(file)]
    levels = lowest_levels((e.headword, e.level) for e in entries if " " not in e.headword)
    features = WordFeatures()
    known = np.array([features(word) for word in tqdm(levels, desc="Listed words")])
    true = list(levels.values())

    forest = RandomForestRegressor(300, max_features=0.3, random_state=seed, n_jobs=-1)
    folds = GroupKFold(5, shuffle=True, random_state=seed)
    groups = [min(lemmas(word) or {word}) for word in map(get_american_spelling, levels)]
    held_out = cross_val_predict(forest, known, true, groups=groups, cv=folds)

    forest.fit(known, true)
    words = sorted(_words_to_predict() | set(levels))
    predicted = forest.predict([features(word) for word in tqdm(words, desc="Other words")])
    table: dict[str, float] = {}
    for word, level in zip(words, predicted, strict=True):
        for form in forms(word):
            table[form] = min(round(float(level), 1), table.get(form, np.inf))
    names = frozenset(word for word in table if word not in levels and _is_name(word))
    Predictions(table, names).write(folder / PREDICTIONS_FILE)
    return agreement(list(held_out), true)


def _words_to_predict() -> set[str]:
    """Inflections are left out: they take their lemma's level."""
    used = {word for word in dictionary() if zipf_frequency(word, "en") > 0}
    words = used | set(top_n_list("en", _COMMON_WORDS))
    return {
        word
        for word in words
        if word.isalpha() and word.isascii() and (word in lemmas(word) or not lemmas(word) & words)
    }


def _is_name(word: str) -> bool:
    senses = wordnet().synsets(word)
    written = {name for sense in senses[:1] for name in sense.lemma_names()}
    if word.capitalize() in written:
        return True
    return not lemmas(word) and all(sense.pos() == "n" for sense in senses)
