"""How alike texts are in meaning."""

from collections.abc import Sequence

import torch

from cefr_models.networks.encoder import Encoder
from cefr_models.networks.hardware import Hardware

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Likeness:
    def __init__(self, hardware: Hardware) -> None:
        self._encoder = Encoder(EMBEDDING_MODEL, hardware, add_pooling_layer=False)

    def __call__(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine between the text and each of the others."""
        found = self._encoder.each([text, *others], self._encoder.pooled)
        vectors = torch.tensor([found[each] for each in (text, *others)])
        return torch.cosine_similarity(vectors[:1], vectors[1:]).tolist()
