"""Trains the sentence scorer, and measures it on sentences that it has not seen."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import torch
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from torch import Tensor

from cefr_models import corpora
from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from cefr_models.networks.encoder import save_trained
from cefr_models.networks.hardware import Hardware
from cefr_models.scorer import LONGEST_SENTENCE_WORDS, SCORER_FILE, Scorer
from cefr_models.subtokens import write_text_levels
from cefr_models.surface import surface_features
from cefr_models.text import pieces_of
from cefr_models.training import texts
from cefr_models.training.agreement import agreement
from cefr_models.training.descent import batches_by_length, descend
from cefr_models.training.texts import Labelled

_EPOCHS = 2
_BATCH_SIZE = 24
_LEARNING_RATE = 1.5e-3
_PAIR_BATCHES = 20
# How much harder a news sentence should score than its simplified twin.
_PAIR_MARGIN = 0.3
_FEWEST_OWN_ROWS = 30

Pairs = list[tuple[str, str]]


def default_sentences() -> list[Labelled]:
    return texts.cefr_sp(corpora.WIKI_AUTO_TRAIN) + texts.model_written(held_out=False)


def rebuild_scorer(folder: Path, seed: int, table: Path | None = None) -> dict[str, object]:
    """Writes the scorer and the levels that words have in its texts, and measures it."""
    if table is None:
        training, pairs, tests = default_sentences(), texts.simplified_pairs(), default_tests()
    else:
        rows = texts.own_table(table)
        if len(rows) < _FEWEST_OWN_ROWS:
            raise LevelchatError(f"{table.name} needs at least {_FEWEST_OWN_ROWS} texts")
        training, held_out = train_test_split(rows, test_size=0.1, random_state=seed)
        pairs, tests = [], {"held_out_tenth": held_out}
    scorer = train_scorer(training, pairs, folder, seed)
    write_text_levels(((row.text, row.level) for row in training), folder)
    return {name: measure_scorer(scorer, rows) for name, rows in tests.items()}


def train_scorer(labelled: Sequence[Labelled], pairs: Pairs, folder: Path, seed: int) -> Scorer:
    torch.manual_seed(seed)
    chance = random.Random(seed)
    sentences = [
        Labelled(s, row.level)
        for row in labelled
        for s in pieces_of(row.text, LONGEST_SENTENCE_WORDS)
    ]
    scorer = Scorer(Hardware.choose(), trainable=True)
    _start_from_surface_features(scorer, sentences)
    counts = Counter(Level.nearest(sentence.level) for sentence in sentences)
    # Rare levels count for more, or the ends of the scale would never be reached.
    weights = {level: (len(sentences) / len(counts) / n) ** 0.5 for level, n in counts.items()}

    def loss_of(batch: list[Labelled] | Pairs) -> Tensor:
        rows = [row for row in batch if isinstance(row, Labelled)]
        if not rows:
            scores = scorer.unclamped(
                [text for pair in batch if isinstance(pair, tuple) for text in pair]
            )
            return (_PAIR_MARGIN - scores[0::2] + scores[1::2]).relu().square().mean()
        true, weight = torch.tensor(
            [(row.level, weights[Level.nearest(row.level)]) for row in rows],
            device=scorer.encoder.device,
        ).T
        return (weight * (scorer.unclamped([row.text for row in rows]) - true).square()).mean()

    batches: list[list[Labelled] | Pairs] = []
    for _ in range(_EPOCHS):
        epoch: list[list[Labelled] | Pairs] = [
            *batches_by_length(sentences, lambda row: len(row.text), _BATCH_SIZE, chance),
            *_pair_batches(pairs, chance),
        ]
        batches += chance.sample(epoch, len(epoch))
    descend(scorer.trained.parameters(), batches, loss_of, _LEARNING_RATE, "Sentence scorer")
    save_trained(scorer.trained, folder / SCORER_FILE)
    return scorer


def _start_from_surface_features(scorer: Scorer, sentences: list[Labelled]) -> None:
    fit = Ridge().fit([surface_features(s.text) for s in sentences], [s.level for s in sentences])
    start = {"weight": torch.tensor(fit.coef_)[None], "bias": torch.tensor([fit.intercept_])}
    scorer.trained["surface"].load_state_dict(start)
    for parameter in scorer.trained["meaning"].parameters():
        torch.nn.init.zeros_(parameter)


def _pair_batches(pairs: Pairs, chance: random.Random) -> list[Pairs]:
    short = sorted(pairs, key=lambda pair: len(pair[0]))[: len(pairs) // 2]
    return [chance.sample(short, _BATCH_SIZE // 3) for _ in range(_PAIR_BATCHES if pairs else 0)]


def default_tests() -> dict[str, list[Labelled]]:
    return {
        "wiki_auto_test": texts.cefr_sp(corpora.WIKI_AUTO_TEST),
        "score": texts.cefr_sp(corpora.SCORE_TRAIN) + texts.cefr_sp(corpora.SCORE_DEV),
        "model_written": texts.model_written(held_out=True),
    }


def measure_scorer(scorer: Scorer, rows: list[Labelled]) -> dict[str, object]:
    scores = scorer.score([row.text for row in rows])
    by_level = defaultdict(list)
    for score, row in zip(scores, rows, strict=True):
        by_level[Level.nearest(row.level)].append(score)
    means = {level.name: round(mean(found), 2) for level, found in sorted(by_level.items())}
    return {**agreement(scores, [row.level for row in rows]), "means": means}
