from dataclasses import replace

import torch

from cefr_models import paths
from cefr_models.levels import Level
from decoding.adapter_training import train_adapter
from decoding.bot import Bot
from decoding.dialogues import example_dialogues
from decoding.networks.level_adapter import STYLES, LevelAdapter
from decoding.turns import Message, Turn
from tests.conftest import SMALL_MODEL


def test_a_trained_adapter_is_found_and_changes_only_adaptive(bot, own_home):
    dialogues = [
        replace(dialogue, messages=dialogue.messages[: 1 + (dialogue.messages[0].role == "user")])
        for level in (Level.A1, Level.C2)
        for dialogue in example_dialogues(level)[:8]
    ]
    train_adapter(SMALL_MODEL, dict.fromkeys(STYLES, dialogues), paths.retrained(), seed=0)
    adapted = Bot.load(unsafe_for_research=True)
    try:
        assert adapted.kit.generator.has_level_adapter
        assert not bot.kit.generator.has_level_adapter
        turn = Turn(Level.A1, [Message("user", "I like trains.")], seed=0)
        easy, hard = (adapted.candidates(replace(turn, level=at)) for at in (Level.A1, Level.C2))
        assert sum(c.token_count for c in easy) < sum(c.token_count for c in hard)
        plain = replace(turn, strategy="none")
        first_words = [found.candidates(plain)[0].text.split()[:3] for found in (adapted, bot)]
        assert first_words[0] == first_words[1]
    finally:
        adapted.close()


def test_packing_keeps_each_weight_to_half_a_percent_of_its_ranks_largest():
    torch.manual_seed(0)
    trained, loaded = (LevelAdapter(3, 64, 128, 64) for _ in range(2))
    change = trained.changes["feed_1"]
    change.up.data = torch.randn(32, 64) * torch.logspace(-4, 0, 32)[:, None]
    loaded.unpack(trained.packed())
    error = (loaded.changes["feed_1"].up - change.up).abs()
    assert (error.amax(1) < change.up.abs().amax(1) / 200).all()
