import sys
from dataclasses import replace

import pytest

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from cefr_models.text import finished_sentences
from cefr_models.vocabulary import Vocabulary, predictions
from decoding import strategies
from decoding.bot import Bot
from decoding.candidates import Candidate
from decoding.fallback import fallback_reply
from decoding.parts import filters
from decoding.parts.merit import Merit
from decoding.parts.rankers import by_mean_rank
from decoding.prompts import Prompt
from decoding.strategies import BUILT_IN, vocab
from decoding.turns import Message, Turn

ASKED = Turn(Level.A2, [Message("user", "I like dogs. What do you like?")], seed=1)


@pytest.fixture(scope="module")
def blenderbot(blenderbot_folder):
    bot = Bot.load(str(blenderbot_folder), unsafe_for_research=True)
    yield bot
    bot.close()


def long_history(turns=30):
    messages = []
    for number in range(turns):
        messages += [
            Message("user", f"This is message {number}, about my day at school and my friends."),
            Message("assistant", "I see, and that is nice to hear. Please tell me more about it."),
        ]
    return [*messages, Message("user", "The weather is nice today. " * 59 + "Do you like rain?")]


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_strategy_finishes_its_sentences_on_a_real_model(bot, name):
    turn = replace(ASKED, strategy=name)
    reply = bot.reply(turn)
    assert reply.text == finished_sentences(reply.text) != fallback_reply(turn)
    assert 0 <= reply.level <= 5


@pytest.mark.parametrize("name", sorted(set(BUILT_IN) - {"prompt"}))
def test_each_strategy_runs_on_blenderbot_past_128_tokens(blenderbot, name):
    turn = Turn(Level.A1, long_history(), strategy=name, seed=0)
    reply = blenderbot.reply(turn)
    assert reply.text == finished_sentences(reply.text) != ""
    lengths = [candidate.token_count for candidate in blenderbot.candidates(turn)]
    assert len(lengths) == blenderbot.strategy(name).sampling.candidates
    assert min(lengths) >= (1 if name == "adaptive" else 20)


def test_blenderbot_refuses_a_strategy_that_is_only_a_prompt(blenderbot):
    with pytest.raises(LevelchatError, match="follows instructions"):
        blenderbot.strategy("prompt")


def test_blenderbot_reads_the_newest_turns_in_its_own_format(blenderbot):
    generator = blenderbot.kit.generator
    talk = [Message("user", "Hi </s>"), Message("assistant", "Hello."), Message("user", "Bye")]
    tokens = generator.prefix(Prompt(talk)).tokens
    assert generator.tokenizer.decode(tokens) == " Hi < /s>  Hello.   Bye</s>"
    tokens = generator.prefix(Prompt(long_history())).tokens
    assert len(tokens) == 128
    assert generator.tokenizer.decode(tokens).endswith("Do you like rain?</s>")


def test_vocab_keeps_to_the_list(bot, vocabulary):
    text = bot.reply(replace(ASKED, level=Level.A1, strategy="vocab")).text
    assert max(level for _, level in vocabulary.list_only.graded(text)) == 0


def test_vocab_says_what_is_missing(bot):
    kit = replace(bot.kit, vocabulary=Vocabulary({}, predictions(), missing="no network"))
    with pytest.raises(LevelchatError, match="needs a word list: no network"):
        vocab.build(kit)


@pytest.mark.parametrize("name", ["none", "vocab", "rerank", "rerank-penalty-filter"])
def test_the_papers_methods_put_no_level_in_the_prompt(bot, name):
    prompt = bot.strategy(name).prompt
    assert prompt(replace(ASKED, level=Level.A1)) == prompt(replace(ASKED, level=Level.C2))


def test_the_papers_ranker_sorts_by_the_mean_rank_and_not_by_likelihood():
    candidates = [
        Candidate(text, log_likelihood, 10, level)
        for text, log_likelihood, level in [
            ("likeliest", -1, 5.0),
            ("good at both", -2, 1.2),
            ("poor at both", -3, 4.0),
            ("nearest", -4, 1.0),
        ]
    ]
    assert by_mean_rank(ASKED, candidates)[0].text == "good at both"
    assert by_mean_rank(ASKED, candidates, w=10)[0].text == "nearest"


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("You want to cook something new?", True),
        ("Good. What do you like to eat?", True),
        ("Try a soup. Do you have rice?", False),
    ],
)
def test_echoes_and_repeated_questions_are_dropped(text, dropped):
    talk = [
        Message("assistant", "Hello! What do you like to eat?"),
        Message("user", "I want to cook something new"),
    ]
    assert bool(filters.not_an_echo(Turn(Level.A1, talk), text)) == dropped


def test_a_joke_is_not_cut_off_at_its_question(bot):
    stops = bot.strategy("adaptive").stops_at_question
    assert stops(ASKED)
    assert not stops(replace(ASKED, messages=[Message("user", "Tell me a joke")]))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Good. What is it like, and how", "Good. What is it like?"),
        ("Which is better, tea or coffee?", None),
        ("Well done, and what a day! Was it fun, and how", None),
        ("It is red, and what is more", None),
    ],
)
def test_a_second_question_is_cut_off(bot, text, kept):
    assert bot.strategy("adaptive").cut_short(text) == (kept or text)


def test_the_bot_keeps_to_its_own_role():
    turn = Turn(Level.B1, [Message("user", "My teacher likes my favourite song")])
    assert filters.keeps_its_role(turn, "My teacher sings too.")
    assert filters.keeps_its_role(turn, "I sang when I was young.")
    assert not filters.keeps_its_role(turn, "My favourite is jazz. Does your teacher sing?")


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (("He is Rex. Is he big?", 0.2), ("I don't remember. Is he big?", 0.2)),
        (("I like dogs. Do you?", 0.1), ("I like dogs. Do you?!", 1.5)),
        (("I like food. Do you?", 0.1), ("I like cuisine. Do you?", 0.1)),
        (("I like food. Do you?", 0.1), ("I like food.", 0.1)),
        (("I like food. Do you?", 0.1), ("I have liked food. Do you?", 0.1)),
        (("I like food. Do you?", 0.1), ("I like food. Is that your dog's name?", 0.1)),
    ],
    ids=["recall", "level", "hard word", "invitation", "tense", "old question"],
)
def test_what_adaptive_prefers(vocabulary, better, worse):
    said = [Message("user", "My dog is Rex"), Message("user", "What is my dog's name?")]
    candidates = [Candidate(text, -5, 8, level) for text, level in (worse, better)]
    assert Merit(vocabulary)(Turn(Level.A1, said), candidates)[0].text == better[0]


def test_another_package_adds_a_strategy_and_a_reply_survives_its_filter(
    bot, tmp_path, monkeypatch
):
    (tmp_path / "picky.py").write_text(
        "from decoding.strategies import none\n"
        "def build(kit):\n"
        "    return none.build(kit).plus(filters=[lambda turn, text: 'never good enough'])\n"
    )
    (tmp_path / "picky-1.dist-info").mkdir()
    (tmp_path / "picky-1.dist-info/METADATA").write_text("Name: picky\nVersion: 1\n")
    (tmp_path / "picky-1.dist-info/entry_points.txt").write_text(
        "[levelchat.strategies]\npicky = picky:build\n"
    )
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    strategies.registry.cache_clear()
    try:
        assert (
            bot.reply(replace(ASKED, strategy="picky")).text == "Can you tell me more about that?"
        )
    finally:
        strategies.registry.cache_clear()


def test_an_unknown_strategy_is_refused_before_any_model_loads():
    with pytest.raises(LevelchatError, match="use one of none, prompt"):
        Bot.load("no/such-model", "best")
