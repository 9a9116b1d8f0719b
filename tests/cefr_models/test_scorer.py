import pytest

from cefr_models.networks.hardware import PORTABLE
from cefr_models.scorer import Scorer
from cefr_models.subtokens import subtoken_levels
from cefr_models.training import texts
from cefr_models.training.sentence_scorer import rebuild_scorer

EASY = "I have a red ball."
MIDDLING = "If I had more time, I would learn to play the guitar."
HARD = "Her ostensibly innocuous remark belied a rancour that decades had done nothing to assuage."


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load()


def test_it_covers_the_scale(scorer):
    easy, middling, hard = scorer.score([EASY, MIDDLING, HARD])
    assert 0 <= easy < 0.6 < middling < 4.3 < hard <= 5


def test_a_long_text_is_scored_to_its_end(scorer):
    easy, mixed, hard = scorer.score([EASY, f"{EASY} " * 200 + f"{HARD} " * 200, HARD])
    assert easy + 2 < mixed < hard


def test_odd_input_gets_a_level(scorer):
    assert all(0 <= level <= 5 for level in scorer.score(["", "?!", "word " * 900, "字" * 900]))


def test_the_portable_path_agrees(scorer):
    sentences = [EASY, MIDDLING, HARD]
    assert Scorer.load(PORTABLE).score(sentences) == pytest.approx(scorer.score(sentences), abs=0.1)


def test_it_can_be_retrained_on_a_table_and_the_seed_decides(tmp_path):
    rows = [f"{row.text}\t{row.level.name}" for row in texts.model_written(held_out=True)[::4]]
    table = tmp_path / "texts.tsv"
    table.write_text("\n".join(["Text\tLevel", *rows]))
    figures = [rebuild_scorer(tmp_path / name, 1, table) for name in "ab"]
    assert figures[0]["held_out_tenth"]["mae"] < 1.5
    first, second = ((tmp_path / name / "scorer.safetensors").read_bytes() for name in "ab")
    assert first == second


def test_sub_tokens_take_the_level_of_their_texts(bot):
    generator = bot.kit.generator
    levels = subtoken_levels(generator.tokenizer)
    dog, notion, unseen, comma = (
        generator.encode(t)[0] for t in (" dog", " notion", " numpy", ",")
    )
    assert levels[comma] == levels[generator.tokenizer.eos_token_id] == 0
    assert levels[dog] < levels[notion] < levels[unseen] == 5
