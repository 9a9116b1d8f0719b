"""A matrix product in int8 that stays close to the exact one.

A few input channels of a language model are far larger than the rest, and would take up the
whole int8 range. So each channel is first balanced against its weights, and then blocks of
channels are mixed by a Hadamard rotation, which the weights undo.
"""

import math
from functools import cache
from typing import Any

import torch
from torch import Tensor

from cefr_models.networks import kernels

_BLOCK = 64
# Processors without VNNI add pairs of products in 16 bits: 2 * 255 * 64 just fits.
_WEIGHT_LIMIT = 64
_INPUT_LIMIT = 127
_INPUT_ZERO = 128
_ROWS_AT_ONCE = 1024


@cache
def _hadamard(size: int) -> Tensor:
    with torch.inference_mode(False):
        if size == 1:
            return torch.ones(1, 1)
        return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), _hadamard(size // 2)) / 2**0.5


def _rotation(width: int) -> Tensor:
    return _hadamard(math.gcd(width, _BLOCK))


def _rotate(rows: Tensor, rotation: Tensor) -> Tensor:
    return rows.reshape(-1, rotation.shape[0]).mm(rotation).view(-1, rows.shape[-1])


def quantise(weight: Tensor, input_power: Tensor) -> dict[str, Tensor]:
    """`input_power` is each input channel's mean square on typical text."""
    blocks = weight.split(_ROWS_AT_ONCE)
    weight_size = torch.stack([block.float().square().sum(0) for block in blocks]).sum(0).sqrt()
    input_size = (input_power + 0.05 * input_power.median() + 1e-8).sqrt()
    balance = (weight_size.clamp_min(1e-6) / input_size).sqrt()
    codes, scales, sums = [], [], []
    for block in blocks:
        rotated = _rotate(block.float() / balance, _rotation(len(balance)))
        scale = rotated.abs().amax(1).clamp_min(1e-12) / _WEIGHT_LIMIT
        rotated.div_(scale[:, None]).round_()
        codes.append(rotated.to(torch.int8))
        scales.append(scale)
        sums.append(rotated.sum(1) * scale)
    return {
        "codes": torch.cat(codes),
        "scales": torch.cat(scales),
        "sums": torch.cat(sums),
        "balance": balance,
    }


class Int8Product:
    def __init__(self, quantised: dict[str, Tensor], bias: Tensor | None = None) -> None:
        # New tensors all, so that nothing keeps a mapped cache file in memory.
        scales, sums = quantised["scales"] / _INPUT_LIMIT, quantised["sums"] / _INPUT_LIMIT
        self._kernel = kernels.pack(quantised["codes"], scales, -_INPUT_ZERO * sums)
        self._balance = quantised["balance"].clone()
        self._rotation = _rotation(len(self._balance))
        self._bias = None if bias is None else bias.float()
        self._zero = torch.tensor(_INPUT_ZERO + 0.5)

    def __call__(self, inputs: Tensor) -> Tensor:
        """With few rows, the number of torch calls matters as much as their work."""
        rows = _rotate(inputs * self._balance, self._rotation)
        largest = rows.abs().amax(1, keepdim=True)
        # A row of zeros gives arbitrary codes, whose product is then scaled by zero.
        codes = torch.addcdiv(self._zero, rows, largest, value=_INPUT_LIMIT, out=rows).byte()
        outputs = self._kernel(codes).mul_(largest)
        if self._bias is not None:
            outputs += self._bias
        return outputs if inputs.dim() == 2 else outputs.view(*inputs.shape[:-1], -1)


class TrainThrough(torch.autograd.Function):
    """Passes gradients back through a frozen int8 product, by its transpose in int8."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, product: Any, transposed: Any) -> Tensor:
        context.transposed = transposed
        return product(inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradients[0]), None, None
