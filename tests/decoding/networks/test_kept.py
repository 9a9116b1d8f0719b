import pytest
import torch
import transformers

from cefr_models.networks.hardware import PORTABLE
from decoding.networks.base import Feed, Prefix
from decoding.networks.llama import LlamaNetwork

FIXED = [1, 2, 3, 4]
HISTORY = list(range(10, 90))


def network(layers=2, kept_bytes=10**7):
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=400,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=layers,
        num_attention_heads=2,
        initializer_range=0.2,
    )
    return LlamaNetwork(
        transformers.LlamaForCausalLM(config), PORTABLE, FIXED, kept_bytes=kept_bytes
    )


@torch.inference_mode()
def turn(network, tokens, conversation, voice=None):
    """How many tokens had to be read, and the logits. Its candidates are 5 7, 6 8 and 6 9."""
    memory = network.open(Prefix([*FIXED, *tokens], len(FIXED), conversation, voice), 10)
    (logits,) = network.step([Feed(memory, memory.unread)])
    network.step([Feed(memory, [5, 6], [0, 0])])
    network.step([Feed(memory, [7, 8, 9], [0, 1, 1])])
    network.close(memory)
    return len(memory.unread), logits


@pytest.mark.parametrize(
    ("then", "read"),
    [
        ([*HISTORY, 6, 9, 200, 201], 2),
        ([*HISTORY, 200], 1),
        (HISTORY, 1),
        ([*HISTORY[:30], 200, 201], 2),
        ([*HISTORY, 6, 9, *range(100, 400)], 300),
    ],
    ids=["a candidate was said", "none was", "again", "edited", "outgrows the store"],
)
def test_a_turn_reads_only_what_is_new(then, read):
    kept = network()
    turn(kept, HISTORY, "a")
    count, logits = turn(kept, then, "a")
    assert count == read
    torch.testing.assert_close(logits, turn(network(), then, None)[1], atol=1e-4, rtol=0)


def test_dropping_the_oldest_turns_moves_the_rest():
    # With one layer, keys depend on nothing but the token and its place, so moving is exact.
    kept, then = network(layers=1), [*HISTORY[25:], 6, 8, 200]
    turn(kept, HISTORY, "a")
    count, logits = turn(kept, then, "a")
    assert count == 1
    torch.testing.assert_close(logits, turn(network(layers=1), then, None)[1], atol=1e-4, rtol=0)


def test_learners_share_only_the_fixed_prompt():
    kept = network()
    assert turn(kept, HISTORY, "a")[0] == len(FIXED) + len(HISTORY)
    assert turn(kept, HISTORY, "b")[0] == len(HISTORY)
    assert turn(kept, HISTORY, None)[0] == turn(kept, HISTORY, None)[0] == len(HISTORY)


def test_another_level_or_a_deleted_chat_starts_afresh():
    kept = network()
    turn(kept, HISTORY, "a")
    assert turn(kept, HISTORY, "a", voice=3)[0] == len(FIXED) + len(HISTORY)
    kept.forget("a")
    assert turn(kept, HISTORY, "a", voice=3)[0] == len(HISTORY)


def test_past_the_budget_the_oldest_are_shrunk_and_then_dropped():
    kept = network(kept_bytes=200_000)
    for name in range(20):
        _, exact = turn(kept, HISTORY, str(name))
        assert kept.kept.size <= 200_000
    count, logits = turn(kept, HISTORY, "16")
    assert count == 1
    torch.testing.assert_close(logits, exact, atol=0.02, rtol=0)
    assert turn(kept, HISTORY, "0")[0] == len(HISTORY)
