"""oneDNN's prepacked int8 products. The only file that calls torch's private operators."""

import os
from collections.abc import Callable

import torch
from torch import Tensor

# Takes uint8 rows and gives float32 rows.
Kernel = Callable[[Tensor], Tensor]

_TYPICAL_ROWS = 20
_ONE_BY_ONE = ([1, 1], [0, 0], [1, 1], 1)


def int8_available() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in (
        "AVX2",
        "AVX512",
    )


def native_bfloat16() -> bool:
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def pack(weight: Tensor, scales: Tensor, bias: Tensor) -> Kernel:
    """Lays int8 weights out once, in the order in which the processor reads them."""
    return (_as_convolution if _plain_avx2() else _as_product)(weight, scales, bias)


def _plain_avx2() -> bool:
    found = torch.cpu.get_capabilities()
    capped = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper() == "AVX2"
    return capped or not (found.get("avx512_bw") or found.get("avx_vnni"))


def _as_product(weight: Tensor, scales: Tensor, bias: Tensor) -> Kernel:
    packed = torch.ops.onednn.qlinear_prepack(weight, [_TYPICAL_ROWS, weight.shape[1]])
    zeros = torch.zeros(len(scales), dtype=torch.long)
    return lambda rows: torch.ops.onednn.qlinear_pointwise.default(
        rows, 1.0, 0, packed, scales, zeros, bias, 1.0, 0, torch.float32, "none", [], ""
    )


def _as_convolution(weight: Tensor, scales: Tensor, bias: Tensor) -> Kernel:
    """On plain AVX2, oneDNN's product repacks the weights at each call; its convolution doesn't.

    On newer processors it is the convolution that has slow cases.
    """
    shape = [1, weight.shape[1], 1, _TYPICAL_ROWS]
    packed = torch.ops.onednn.qconv_prepack(
        weight[:, :, None, None], scales, 1.0, 0, *_ONE_BY_ONE, shape
    )
    zeros = torch.zeros(len(scales), dtype=torch.long)
    output: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")

    convolve = torch.ops.onednn.qconv_pointwise.default
    outputs, inputs = weight.shape

    def kernel(rows: Tensor) -> Tensor:
        count = rows.shape[0]
        # An image one pixel high, whose channels lie side by side in memory.
        image = rows.as_strided((1, inputs, 1, count), (count * inputs, 1, count * inputs, inputs))
        result = convolve(image, 1.0, 0, packed, scales, zeros, bias, *_ONE_BY_ONE, *output)
        return result.as_strided((count, outputs), (outputs, 1))

    return kernel
