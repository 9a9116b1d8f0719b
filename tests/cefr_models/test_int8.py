import os
import subprocess
import sys

import pytest
import torch

from cefr_models.errors import LevelchatError
from cefr_models.networks import kernels
from cefr_models.networks.hardware import PORTABLE, Hardware
from cefr_models.networks.int8 import Int8Product, quantise

needs_int8 = pytest.mark.skipif(not kernels.int8_available(), reason="needs AVX2")


def error(inputs, weight, power):
    exact = inputs @ weight.T
    return (Int8Product(quantise(weight, power))(inputs) - exact).norm() / exact.norm()


@needs_int8
@pytest.mark.parametrize("rows", [1, 20, 150])
def test_a_few_huge_channels_do_not_spoil_the_product(rows):
    torch.manual_seed(0)
    size = torch.ones(960).index_fill(0, torch.tensor([3, 500]), 300)
    assert error(torch.randn(rows, 960) * size, torch.randn(200, 960) / size, size**2) < 0.03


@needs_int8
def test_mostly_zero_inputs_such_as_gradients_are_not_biased():
    torch.manual_seed(0)
    sparse = torch.eye(8, 16384) - torch.eye(8, 16384).roll(900, 1)
    assert error(sparse, torch.randn(64, 16384) + 1, torch.ones(16384)) < 0.1


@needs_int8
def test_nothing_saturates_on_a_processor_with_only_avx2():
    script = """
import torch
from cefr_models.networks import int8, kernels
weight = torch.full((32, 256), int8._WEIGHT_LIMIT, dtype=torch.int8)
rows = torch.full((5, 256), 255, dtype=torch.uint8)
kernel = kernels.pack(weight, torch.ones(32), torch.zeros(32))
print(kernel(rows).equal(rows.float() @ weight.float().T))
"""
    capped = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    assert subprocess.check_output([sys.executable, "-c", script], env=capped).strip() == b"True"


def test_the_device_can_be_named_but_must_exist(monkeypatch):
    monkeypatch.setenv("LEVELCHAT_DEVICE", "cpu-float")
    assert Hardware.choose() == PORTABLE
    monkeypatch.setenv("LEVELCHAT_DEVICE", "abacus")
    with pytest.raises(LevelchatError, match=r"this machine has: .*cpu"):
        Hardware.choose()
