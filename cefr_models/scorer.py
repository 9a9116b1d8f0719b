"""The sentence scorer: distilroberta with a LoRA adapter, plus surface features."""

from collections.abc import Sequence

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from cefr_models import paths
from cefr_models.levels import clamp
from cefr_models.networks.encoder import Encoder
from cefr_models.networks.hardware import Hardware
from cefr_models.surface import FEATURE_COUNT, surface_features
from cefr_models.text import pieces_of

BASE_MODEL = "distilbert/distilroberta-base"
SCORER_FILE = "scorer.safetensors"
_RANK = 12
# A sentence longer than this has lost its punctuation, and is scored in pieces.
LONGEST_SENTENCE_WORDS = 80


class Scorer:
    def __init__(self, hardware: Hardware, trainable: bool = False) -> None:
        """Untrained: `load` gives the trained one."""
        self.encoder = Encoder(BASE_MODEL, hardware, trainable, add_pooling_layer=False)
        self.trained = nn.ModuleDict(
            {
                "adapters": self.encoder.adapt(_RANK),
                "meaning": nn.Linear(self.encoder.width, 1),
                "surface": nn.Linear(FEATURE_COUNT, 1),
            }
        ).to(hardware.device)

    @classmethod
    def load(cls, hardware: Hardware | None = None) -> "Scorer":
        scorer = cls(hardware or Hardware.choose())
        scorer.trained.load_state_dict(load_file(paths.trained(SCORER_FILE)))
        return scorer

    def score(self, texts: Sequence[str]) -> list[float]:
        """A text's level is the mean of its sentences' levels, weighted by their length."""
        split = [pieces_of(text, LONGEST_SENTENCE_WORDS) for text in texts]
        levels = self.encoder.each((piece for pieces in split for piece in pieces), self.unclamped)
        return [
            sum(clamp(levels[p]) * len(p) for p in pieces) / max(sum(map(len, pieces)), 1)
            for pieces in split
        ]

    def unclamped(self, sentences: Sequence[str]) -> Tensor:
        features = torch.tensor([*map(surface_features, sentences)], device=self.encoder.device)
        meaning = self.trained["meaning"](self.encoder.pooled(sentences))
        return (meaning + self.trained["surface"](features))[:, 0]
