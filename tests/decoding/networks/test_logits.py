"""Every network gives the logits that `transformers` gives for each candidate alone."""

import copy

import pytest
import torch
import transformers

from cefr_models.networks import kernels
from cefr_models.networks.hardware import PORTABLE, Hardware
from decoding.benchmark.candidates import mean_kl
from decoding.generators.loading import load_stock
from decoding.networks.base import Feed, Prefix
from decoding.networks.blenderbot import BlenderBotNetwork
from decoding.networks.llama import LlamaNetwork
from decoding.networks.stock import StockNetwork
from tests.conftest import SMALL_MODEL

SIZES = {
    "vocab_size": 600,
    "hidden_size": 512,
    "intermediate_size": 512,
    "num_hidden_layers": 2,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
}
CAUSAL = {
    "llama": (transformers.LlamaConfig(**SIZES, attention_bias=True), LlamaNetwork),
    "qwen2": (transformers.Qwen2Config(**SIZES), StockNetwork),
    "sliding window": (transformers.MistralConfig(**SIZES, sliding_window=6), StockNetwork),
    "gpt2": (transformers.GPT2Config(vocab_size=600, n_embd=64, n_layer=2, n_head=2), StockNetwork),
}
PROMPTS = [list(range(10, 40)), list(range(100, 107))]
STEPS = [([7, 8], [0, 0]), ([9, 10, 11], [1, 0, 1]), ([12], [2])]
PATHS = [[], [7], [8], [8, 9], [7, 10], [8, 11], [8, 11, 12]]
needs_int8 = pytest.mark.skipif(not kernels.int8_available(), reason="needs AVX2")


@torch.inference_mode()
def logits_of_two_turns(network):
    contexts = [network.open(Prefix(prompt), 10) for prompt in PROMPTS]
    if len(contexts[0].unread) > 1:
        network.step([Feed(contexts[0], contexts[0].unread[:20])])
        contexts[0].unread = contexts[0].unread[20:]
    steps = [network.step([Feed(context, context.unread) for context in contexts])]
    steps += [network.step([Feed(context, *step) for context in contexts]) for step in STEPS]
    return torch.cat([step[turn] for turn in (0, 1) for step in steps])


@torch.inference_mode()
def expected(logits_of):
    return torch.stack([logits_of(p, path).logits[0, -1] for p in PROMPTS for path in PATHS])


@pytest.mark.parametrize("name", CAUSAL)
@pytest.mark.parametrize("int8", [False, pytest.param(True, marks=needs_int8)])
def test_a_causal_model(name, int8):
    torch.manual_seed(0)
    config, network = CAUSAL[name]
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    wanted = expected(lambda prompt, path: model(torch.tensor([prompt + path])))
    hardware = Hardware(PORTABLE.device, int8=int8)
    found = logits_of_two_turns(network(copy.deepcopy(model), hardware, PROMPTS[0]))
    assert (found - wanted).norm() / wanted.norm() < (0.06 if int8 else 1e-5)


@pytest.mark.parametrize("int8", [False, pytest.param(True, marks=needs_int8)])
def test_blenderbot(blenderbot_folder, int8):
    _, model = load_stock(str(blenderbot_folder))
    wanted = expected(
        lambda prompt, path: model(
            torch.tensor([prompt]), decoder_input_ids=torch.tensor([[1, *path]])
        )
    )
    found = logits_of_two_turns(
        BlenderBotNetwork(model, Hardware(PORTABLE.device, int8=int8), PROMPTS[0])
    )
    assert (found - wanted).norm() / wanted.norm() < (0.06 if int8 else 1e-5)


def test_a_real_model_keeps_its_predictions_on_this_hardware(bot):
    from decoding.benchmark.fidelity import logits_on_conversations

    _, model = load_stock(SMALL_MODEL)
    reference, found = logits_on_conversations(bot.kit.generator, model.float(), count=1)
    assert mean_kl(reference, found) < 0.03
