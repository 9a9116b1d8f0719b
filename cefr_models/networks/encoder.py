"""A BERT-like model that reads short texts, with LoRA adapters if it is to be trained."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from cefr_models.files import replacing
from cefr_models.networks.hardware import Hardware
from cefr_models.networks.hub import fingerprint, load_pretrained, model_folder
from cefr_models.networks.low_rank import LowRank
from cefr_models.networks.projections import Projection, accelerate, replace_linear_layers

_LONGEST_TOKENS = 510
_BATCH_TOKENS = 768
_LENGTH_BAND_TOKENS = 16
_CALIBRATION_TEXT = (
    "I like my dog. What did you do last weekend? Although the committee had been warned in 2019 "
    "that the scheme was unsustainable, few people in London were prepared to say so, and it's "
    "hardly surprising that prices rose. She went to the shop because they didn't have any milk."
)


class Encoder:
    def __init__(
        self, name: str, hardware: Hardware, trainable: bool = False, **options: Any
    ) -> None:
        """`options` go to `load_pretrained`."""
        folder = model_folder(name)
        self.device = hardware.device
        self.model = load_pretrained(name, folder, **options)
        self.width: int = self.model.config.hidden_size
        self._tokenizer = load_pretrained(name, folder, "AutoTokenizer").backend_tokenizer
        self._tokenizer.encode_special_tokens = True
        self._tokenizer.enable_padding(pad_id=self.model.config.pad_token_id)
        self._tokenizer.enable_truncation(_LONGEST_TOKENS)
        replace_linear_layers(self.model)
        sample = torch.tensor([self._tokenizer.encode(_CALIBRATION_TEXT).ids])
        # Half precision would save little on a model this small.
        hardware = Hardware(hardware.device, int8=hardware.int8)
        accelerate(self.model, hardware, lambda: self.model(sample), fingerprint(folder), trainable)

    def adapt(self, rank: int, skipped_share: float = 0.0) -> nn.ModuleList:
        """Adds an adapter to each linear layer, apart from a share of the lowest."""
        layers = [layer for layer in self.model.modules() if isinstance(layer, Projection)]
        chosen = layers[round(len(layers) * skipped_share) :]
        return nn.ModuleList(_adapted(layer, rank) for layer in chosen)

    def run(self, texts: Sequence[str]) -> tuple[Any, Tensor]:
        """The model's output, and which of its places are not padding."""
        encoded = self._tokenizer.encode_batch([text.replace("’", "'") for text in texts])
        tokens = torch.tensor([found.ids for found in encoded], device=self.device)
        mask = torch.tensor([found.attention_mask for found in encoded], device=self.device)
        return self.model(tokens, attention_mask=mask), mask

    def pooled(self, texts: Sequence[str]) -> Tensor:
        output, mask = self.run(texts)
        return (output.last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    @torch.inference_mode()
    def each(self, texts: Iterable[str], read: Callable[[list[str]], Tensor]) -> dict[str, Any]:
        """What `read` gives for each text. Texts of like length go together, to spare padding."""
        length = {text: len(self._tokenizer.encode(text)) for text in sorted(set(texts))}
        batches: list[list[str]] = []
        ordered = sorted(length, key=length.__getitem__)
        for _, alike in groupby(ordered, key=lambda text: length[text] // _LENGTH_BAND_TOKENS):
            batches.append([])
            for text in alike:
                if batches[-1] and (len(batches[-1]) + 1) * length[text] > _BATCH_TOKENS:
                    batches.append([])
                batches[-1].append(text)
        return {
            text: result
            for batch in batches
            for text, result in zip(batch, read(batch).tolist(), strict=True)
        }


def save_trained(trained: nn.Module, path: Path) -> None:
    with replacing(path) as partial:
        save_file({name: t.half() for name, t in trained.state_dict().items()}, partial)


def _adapted(layer: Projection, rank: int) -> LowRank:
    adapter = LowRank(layer.in_features, layer.out_features, rank)
    layer.register_forward_hook(lambda _, inputs, outputs: adapter(inputs[0], outputs))
    return adapter
