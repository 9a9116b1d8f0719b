"""The two models behind the checks: our own classifier, and a published toxicity model."""

from collections.abc import Iterable, Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from cefr_models import paths
from cefr_models.errors import LevelchatError
from cefr_models.networks.encoder import Encoder
from cefr_models.networks.hardware import Hardware
from decoding.safety.verdict import CATEGORIES, IMPROPER, PERSONAL

BASE_MODEL = "sentence-transformers/all-mpnet-base-v2"
TOXICITY_MODEL = "unitary/toxic-bert"
CLASSIFIER_FILE = "safety.safetensors"

MESSAGE_LABELS = ("none", PERSONAL, IMPROPER, *CATEGORIES)
REPLY_LABELS = ("fit", "unfit")
_RANK = 8
_FROZEN_SHARE = 1 / 3

Chances = dict[str, float]


class Classifier:
    """One encoder, with a set of labels for learners' messages and one for the bot's replies."""

    def __init__(self, hardware: Hardware, trainable: bool = False) -> None:
        """Untrained: `load` gives the trained one."""
        self.encoder = Encoder(BASE_MODEL, hardware, trainable, add_pooling_layer=False)
        head = nn.Linear(self.encoder.width, len(MESSAGE_LABELS) + len(REPLY_LABELS))
        adapters = self.encoder.adapt(_RANK, _FROZEN_SHARE)
        self.trained = nn.ModuleDict({"adapters": adapters, "head": head}).to(hardware.device)

    @classmethod
    def load(cls, hardware: Hardware) -> "Classifier":
        classifier, path = cls(hardware), paths.trained(CLASSIFIER_FILE)
        try:
            classifier.trained.load_state_dict(load_file(path))
        except RuntimeError:
            raise LevelchatError(f"{path} is of another version: train it again") from None
        return classifier

    def log_chances(self, texts: Sequence[str]) -> Tensor:
        """A column for each message label, then one for each reply label."""
        logits = self.trained["head"](self.encoder.pooled(texts))
        parts = logits.split([len(MESSAGE_LABELS), len(REPLY_LABELS)], 1)
        return torch.cat([part.log_softmax(1) for part in parts], 1)

    def chances(self, texts: Iterable[str]) -> dict[str, Chances]:
        rows = self.encoder.each(texts, lambda batch: self.log_chances(batch).exp())
        return _labelled(rows, (*MESSAGE_LABELS, *REPLY_LABELS))


class Toxicity:
    """Knows the slurs and obscenities that model-written examples leave out."""

    def __init__(self, hardware: Hardware) -> None:
        kind = "AutoModelForSequenceClassification"
        self._encoder = Encoder(TOXICITY_MODEL, hardware, kind=kind)

    def chances(self, texts: Iterable[str]) -> dict[str, Chances]:
        encoder = self._encoder
        rows = encoder.each(texts, lambda batch: encoder.run(batch)[0].logits.sigmoid())
        labels = encoder.model.config.id2label
        return _labelled(rows, [labels[index] for index in range(len(labels))])


def _labelled(rows: dict[str, list[float]], labels: Sequence[str]) -> dict[str, Chances]:
    return {text: dict(zip(labels, row, strict=True)) for text, row in rows.items()}
