"""Needs only torch and transformers: pytest --noconftest -c /dev/null runs it without Django."""

import copy

import pytest
import torch
import transformers

from cefr_models.networks.hardware import PORTABLE, Hardware
from decoding.networks.base import Feed, Prefix
from decoding.networks.blenderbot import BlenderBotNetwork
from decoding.networks.llama import LlamaNetwork
from decoding.networks.stock import StockNetwork

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

SIZES = {"vocab_size": 300, "hidden_size": 256, "intermediate_size": 512, "num_hidden_layers": 3}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2}


def llama(hardware):
    model = transformers.LlamaForCausalLM(
        transformers.LlamaConfig(**SIZES, **HEADS, initializer_range=0.06)
    )
    network = LlamaNetwork(model, hardware, [1], kept_bytes=10**8)
    adapter = network.decoder.new_adapter().cpu()
    adapter.load_state_dict(
        {n: torch.randn(t.shape) * 0.05 for n, t in adapter.state_dict().items()}
    )
    network.use_adapter(adapter.packed())
    return network


def blenderbot(hardware):
    sizes = {"encoder_ffn_dim": 512, "decoder_ffn_dim": 512, "decoder_layers": 2}
    config = transformers.BlenderbotConfig(vocab_size=300, d_model=256, init_std=0.06, **sizes)
    return BlenderBotNetwork(transformers.BlenderbotForConditionalGeneration(config), hardware, [1])


def stock(hardware):
    model = transformers.Qwen2ForCausalLM(transformers.Qwen2Config(**SIZES, **HEADS))
    return StockNetwork(copy.deepcopy(model), hardware, [1])


@torch.inference_mode()
def two_turns_side_by_side(network):
    logits = []
    for more in ([], [7, 9, 30, 31]):
        prefixes = [
            Prefix([*range(5, 105), *more], 10, "a", voice=1),
            Prefix([*range(50, 70), *more], 10, "b"),
        ]
        contexts = [network.open(prefix, 20) for prefix in prefixes]
        logits += network.step([Feed(context, context.unread) for context in contexts])
        for tokens, parents in (([7, 8], [0, 0]), ([9, 10, 11], [0, 1, 0]), ([12], [2])):
            logits += network.step([Feed(context, tokens, parents) for context in contexts])
        for context in contexts:
            network.close(context)
    return torch.cat(logits).cpu()


@pytest.mark.parametrize("build", [llama, blenderbot, stock])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.half, 0.01), (torch.bfloat16, 0.05)]
)
def test_a_gpu_gives_the_logits_of_the_cpu(build, dtype, tolerance):
    results = []
    for hardware in (PORTABLE, Hardware(torch.device("cuda"), dtype)):
        torch.manual_seed(0)
        results.append(two_turns_side_by_side(build(hardware)))
    expected, found = results
    assert ((found - expected).norm(dim=1) / expected.norm(dim=1)).max() < tolerance
