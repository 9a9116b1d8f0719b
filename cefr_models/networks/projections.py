"""Turns a network's linear layers into the quickest products that the hardware has."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import linear
from tqdm import tqdm

from cefr_models import paths
from cefr_models.files import replacing
from cefr_models.networks.hardware import Hardware
from cefr_models.networks.int8 import Int8Product, TrainThrough, quantise

# Raise it when the same model would give other int8 weights.
_INT8_VERSION = "2"
# Narrower layers gain little, and some models read their weights directly.
_NARROWEST_WORTH_REPLACING = 512


class Projection(nn.Module):
    """Linear layers with the same input, run as one product. `accelerate` makes it ready."""

    product: Callable[[Tensor], Tensor]

    def __init__(self, *layers: nn.Linear) -> None:
        super().__init__()
        self.in_features = layers[0].in_features
        self.out_features = sum(layer.out_features for layer in layers)
        self.parts = [layer.weight.detach() for layer in layers]
        biases = [layer.bias.detach() for layer in layers if layer.bias is not None]
        self.fused_bias = torch.cat(biases) if biases else None
        # Some stock models ask a layer's weight for its type and device.
        self.register_buffer("weight", torch.empty(0), persistent=False)

    def fused_weight(self) -> Tensor:
        return torch.cat(self.parts) if len(self.parts) > 1 else self.parts[0]

    def forward(self, inputs: Tensor) -> Tensor:
        return self.product(inputs)


def replace_linear_layers(network: nn.Module) -> None:
    for name, layer in list(network.named_modules()):
        if type(layer) is nn.Linear and min(layer.weight.shape) >= _NARROWEST_WORTH_REPLACING:
            network.set_submodule(name, Projection(layer))


def accelerate(
    network: nn.Module,
    hardware: Hardware,
    calibrate: Callable[[], object],
    cache_name: str | None = None,
    trainable: bool = False,
) -> None:
    """`calibrate` runs the network on typical text. With a `cache_name`, that happens once."""
    network.requires_grad_(False).eval()
    for module in network.modules():
        # A table of embeddings stays as it is stored, where only the rows in use take memory.
        if not getattr(module, "keeps_stored_type", False):
            for tensor in module.parameters(recurse=False):
                tensor.data = tensor.data.to(hardware.dtype)
    network.to(hardware.device)
    projections = {n: m for n, m in network.named_modules() if isinstance(m, Projection)}
    if hardware.int8:
        _use_int8(projections, calibrate, cache_name)
    for projection in projections.values():
        projection.to(hardware.dtype)
        if not hardware.int8:
            _use_floats(projection, hardware)
        elif trainable:
            _pass_gradients(projection)
        projection.parts = []


def _use_floats(projection: Projection, hardware: Hardware) -> None:
    weight = projection.fused_weight().to(hardware.device, hardware.dtype)
    bias = None if projection.fused_bias is None else projection.fused_bias.to(weight)
    projection.product = partial(linear, weight=weight, bias=bias)


def _pass_gradients(projection: Projection) -> None:
    product = projection.product
    weight = projection.fused_weight().T.contiguous()
    transposed = Int8Product(quantise(weight, torch.ones(projection.out_features)))
    projection.product = lambda inputs: TrainThrough.apply(inputs, product, transposed)


def _use_int8(
    projections: dict[str, Projection], calibrate: Callable[[], object], cache_name: str | None
) -> None:
    folder = None
    if cache_name:
        digest = hashlib.sha256(f"{_INT8_VERSION} {cache_name} {list(projections)}".encode())
        folder = paths.cache("int8") / digest.hexdigest()[:16]
    # A file a layer, so that loading never holds two copies of the whole model.
    files = {name: folder / f"{name}.safetensors" for name in projections} if folder else {}
    if files and all(file.exists() for file in files.values()):
        for name, projection in projections.items():
            projection.product = Int8Product(_read(files[name]), projection.fused_bias)
        return
    powers = _input_powers(projections, calibrate)
    for name, projection in tqdm(projections.items(), "Converting weights", delay=2, leave=False):
        quantised = quantise(projection.fused_weight(), powers[name])
        projection.product = Int8Product(quantised, projection.fused_bias)
        if files:
            with replacing(files[name]) as unfinished:
                save_file(quantised, unfinished)


def _read(path: Path) -> dict[str, Tensor]:
    with safe_open(path, "pt") as file:
        return {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118


def _input_powers(
    projections: dict[str, Projection], calibrate: Callable[[], object]
) -> dict[str, Tensor]:
    powers = {name: torch.ones(found.in_features) for name, found in projections.items()}

    def measure(name: str, inputs: Tensor) -> Tensor:
        # The first token counts too: its few huge activations are what attention rests on.
        powers[name] = inputs.reshape(-1, inputs.shape[-1]).square().mean(0)
        weight, bias = projections[name].fused_weight(), projections[name].fused_bias
        return linear(inputs, weight.float(), None if bias is None else bias.float())

    for name, projection in projections.items():
        projection.product = partial(measure, name)
    with torch.no_grad():
        calibrate()
    return powers
