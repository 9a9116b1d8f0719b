import pytest

from cefr_models.levels import Level
from decoding.fallback import fallback_reply
from decoding.selfchat import next_turn
from decoding.selfchat.lockstep import SelfChatBot
from decoding.selfchat.ruts import no_goodbye, no_loop
from decoding.selfchat.talk import talk
from decoding.turns import Reply, Turn

START = Turn(Level.A2, seed=0)
SAID = ["I like to cook pasta at home.", "Thanks! It is nice. What about you?", "Sorry, I forgot."]


def scripted(*texts):
    """The text Risky sets off the safety check, and None is a draw with nothing fit to show."""
    lines, seeds = iter(texts), []

    def reply(turn):
        if turn.messages[-1].content == "Risky":
            return Reply("Please talk to an adult.", 0, 0, "self-harm", fixed=True)
        assert turn.seed not in seeds
        seeds.append(turn.seed)
        text = next(lines)
        return Reply(text or fallback_reply(turn), 1, 0, fixed=not text)

    return reply


def test_a_message_that_sets_off_the_safety_check_is_taken_back():
    said = talk(scripted("Risky", "Fine", "Good"), START, "Hello!", 3)
    assert (said.messages, said.fixed) == (["Hello!", "Fine", "Good"], [])
    assert said.incidents == [{"message": 1, "safety": "self-harm", "redrawn": True}]


def test_a_fixed_line_that_cannot_be_avoided_is_recorded():
    assert talk(scripted("Risky", "Risky", "Risky"), START, "Hello!", 3).fixed == [2]
    assert talk(scripted("Fine"), START, "Risky", 3).fixed == [1]
    said = talk(scripted(None, "Fine", None, None, None), START, "Hello!", 3)
    assert (said.messages[1], said.fixed) == ("Fine", [2])


@pytest.mark.parametrize(
    "text",
    [
        "I like to cook rice at home.",
        "Good. I like to cook pasta at home. We eat it in the garden every day.",
        "I like to cook pasta with my friends, because they are always hungry.",
        "It is nice. It is nice.",
        "You’re very welcome, my friend.",
        "OK, good-bye!",
        "See you!",
        "It was really nice talking to you.",
        "Have a great day!",
    ],
)
def test_loops_and_goodbyes_are_dropped(text):
    turn = next_turn(START, SAID)
    assert no_loop(turn, text) or no_goodbye(turn, text)


@pytest.mark.parametrize(
    "text",
    [
        "I take care of my cat. What about you?",
        "Did you have a nice weekend?",
        "I see you like pasta.",
        "A good night's sleep helps.",
    ],
)
def test_ordinary_talk_is_kept(text):
    turn = next_turn(START, SAID)
    assert (no_loop(turn, text), no_goodbye(turn, text)) == (None, None)


@pytest.mark.parametrize("name", ["none", "rerank"])
def test_a_strategy_gains_two_filters_and_nothing_else(bot, name):
    plain, changed = (
        bot.strategy(name),
        SelfChatBot(bot.kit, None, None, bot.worker, name).strategy(),
    )
    assert changed.filters[len(plain.filters) :] == [no_loop, no_goodbye]
    assert (changed.sampling, changed.prompt) == (plain.sampling, plain.prompt)
