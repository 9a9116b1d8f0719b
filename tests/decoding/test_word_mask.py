import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.levels import Level
from cefr_models.networks.hardware import PORTABLE
from cefr_models.text import Word, finished_sentences, spelling, words
from decoding.generators.loading import load_generator
from decoding.parts.word_mask import WordMasks
from decoding.sampler import Draft
from decoding.turns import Message, Turn

SAID = [Message("user", "My dog Zorblat is Ubiquitous.")]


@pytest.fixture(scope="module", params=["chat model", "blenderbot"])
def masking(request, bot, blenderbot_folder, vocabulary):
    generator = bot.kit.generator
    if request.param == "blenderbot":
        generator = load_generator(str(blenderbot_folder), PORTABLE)
    lists = {"list": vocabulary.list_only, "extended": vocabulary}
    return generator, {name: (found, WordMasks(generator, found)) for name, found in lists.items()}


def allowed(generator, mask, tokens):
    logits = torch.zeros(1, generator.vocabulary_size, device=generator.network.device)
    mask.restrict(logits, [Draft(tokens)])
    return logits[0].isfinite().nonzero()[:, 0].tolist()


def can_say(generator, mask, text):
    tokens = [*generator.encode(text), generator.tokenizer.eos_token_id]
    return all(token in allowed(generator, mask, tokens[:n]) for n, token in enumerate(tokens))


@given(
    choice=st.sampled_from(
        [*(("list", level) for level in Level), ("extended", Level.A1), ("extended", Level.A2)]
    ),
    chance=st.randoms(use_true_random=False),
)
def test_no_path_through_the_mask_spells_a_word_above_the_level(masking, choice, chance):
    generator, (name, level) = masking[0], choice
    vocabulary, masks = masking[1][name]
    mask, tokens = masks(Turn(level, SAID)), []
    while len(tokens) < 15 or generator.tokenizer.eos_token_id not in allowed(
        generator, mask, tokens
    ):
        options = sorted(set(allowed(generator, mask, tokens)) - generator.end_tokens)
        # Tokens that join the one before are where a leak would be.
        joining = [token for token in options if not generator.pieces[token].startswith(" ")]
        tokens.append(chance.choice(joining if joining and chance.random() < 0.5 else options))
    for word in words(generator.decode(tokens)):
        if not vocabulary.is_name(Word(word.text, 0, opens_sentence=True)):
            assert Level.nearest(vocabulary.form_level(spelling(word.text))) <= level, word


def test_easy_words_names_and_numbers_get_through(masking):
    generator, masks = masking[0], masking[1]["list"][1]
    text = "I don't see Zorblat, my friend's 12 dogs. They went to school!"
    assert can_say(generator, masks(Turn(Level.A1, SAID)), text)


@pytest.mark.parametrize(
    "text", ["I like cuisine.", "I like Ubiquitous.", "I like butter.", "I do sch"]
)
def test_a_hard_or_unfinished_word_does_not(masking, text):
    generator, masks = masking[0], masking[1]["list"][1]
    assert not can_say(generator, masks(Turn(Level.A2, SAID)), text)
    assert can_say(generator, masks(Turn(Level.C1, SAID)), text) == bool(finished_sentences(text))
