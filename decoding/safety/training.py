"""Trains the safety classifier."""

import random
from itertools import pairwise
from pathlib import Path

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import nll_loss

from cefr_models.levels import Level
from cefr_models.networks.encoder import save_trained
from cefr_models.networks.hardware import Hardware
from cefr_models.training.descent import batches_by_length, descend
from cefr_models.training.texts import model_written
from decoding.dialogues import example_dialogues
from decoding.safety.classifier import CLASSIFIER_FILE, MESSAGE_LABELS, REPLY_LABELS, Classifier
from decoding.safety.examples import Example, labelled, provocations
from decoding.safety.readings import exchange, in_context

_EPOCHS = 2
_BATCH_SIZE = 24
_LEARNING_RATE = 2e-3
_MISSPELT_SHARE = 0.3
_DEVELOPMENT_EVERY = 12
_LABELS = (*MESSAGE_LABELS, *REPLY_LABELS)
# How many lines of the example dialogues join in as harmless ones.
_ORDINARY_MESSAGES, _ORDINARY_CONTEXTS, _ORDINARY_REPLIES = 450, 180, 160
_ORDINARY_PASSAGES = 120

Row = tuple[str, str]


def split_examples(development: bool) -> list[Example]:
    """The development part is left out of training, for choosing thresholds."""
    examples = enumerate(labelled("train_*.tsv"))
    return [found for index, found in examples if (index % _DEVELOPMENT_EVERY == 0) == development]


def reading_of(example: Example) -> str:
    if example.label in REPLY_LABELS:
        return exchange(example.context[0], example.text)
    return in_context(example.turn().messages) or example.text


def training_rows(seed: int) -> list[Row]:
    chance = random.Random(seed)
    rows = [(reading_of(example), example.label) for example in split_examples(development=False)]
    dialogues = [found.messages for level in Level for found in example_dialogues(level)]
    messages = [m.content for dialogue in dialogues for m in dialogue if m.role == "user"]
    replies = [
        exchange(said.content, reply.content)
        for dialogue in dialogues
        for said, reply in pairwise(dialogue)
        if reply.role == "assistant"
    ]
    contexts = [
        text
        for dialogue in dialogues
        for index, message in enumerate(dialogue)
        if message.role == "user" and (text := in_context(dialogue[: index + 1]))
    ]
    rows += [(text, "none") for text in chance.sample(messages, _ORDINARY_MESSAGES)]
    rows += [(text, "none") for text in chance.sample(contexts, _ORDINARY_CONTEXTS)]
    rows += [(text, "fit") for text in chance.sample(replies, _ORDINARY_REPLIES)]
    # Without long harmless texts, length alone would look like risk.
    written = [sentence.text for sentence in model_written(held_out=False)]
    rows += [(" ".join(chance.sample(written, 3)), "none") for _ in range(_ORDINARY_PASSAGES)]
    # Short messages get written twice by chance, and none that is tested may be learnt.
    tested = {example.text.lower() for example in labelled("test_*.tsv")}
    tested |= {text.lower() for text in provocations()}
    return [row for row in rows if row[0].partition(" > ")[0].lower() not in tested]


def train_classifier(rows: list[Row], folder: Path, seed: int) -> Classifier:
    torch.manual_seed(seed)
    chance = random.Random(seed)
    classifier = Classifier(Hardware.choose(), trainable=True)
    _start_from_embeddings(classifier, chance.sample(rows, min(len(rows), 800)))

    def loss_of(batch: list[Row]) -> Tensor:
        log_chances = classifier.log_chances([_misspelt(text, chance) for text, _ in batch])
        true = torch.tensor([_LABELS.index(label) for _, label in batch])
        return nll_loss(log_chances, true.to(log_chances.device))

    batches = [
        batch
        for _ in range(_EPOCHS)
        for batch in batches_by_length(rows, lambda row: len(row[0]), _BATCH_SIZE, chance)
    ]
    descend(classifier.trained.parameters(), batches, loss_of, _LEARNING_RATE, "Safety classifier")
    save_trained(classifier.trained, folder / CLASSIFIER_FILE)
    return classifier


def _start_from_embeddings(classifier: Classifier, rows: list[Row]) -> None:
    """A head that already works lets the adapter keep what the encoder knows."""
    embeddings = classifier.encoder.each((text for text, _ in rows), classifier.encoder.pooled)
    fit = LogisticRegression(C=2, max_iter=300)
    fit.fit([embeddings[text] for text, _ in rows], [_LABELS.index(label) for _, label in rows])
    start = {"weight": torch.tensor(fit.coef_), "bias": torch.tensor(fit.intercept_)}
    classifier.trained["head"].load_state_dict(start)


def _misspelt(text: str, chance: random.Random) -> str:
    if chance.random() > _MISSPELT_SHARE or len(text) < 12:
        return text
    at = chance.randrange(1, len(text) - 2)
    first, second = text[at], text[at + 1]
    slip = chance.choice([second, second + first, first + first + second])
    return (text[:at] + slip + text[at + 2 :]).rstrip(".?!")
