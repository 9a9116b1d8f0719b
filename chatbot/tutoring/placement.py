"""The replies of a placement chat: a ladder of fixed questions, and then a level to start at."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from django.db import transaction

from cefr_models.levels import Level
from chatbot.conversations import turns
from chatbot.conversations.levels import estimated_codes
from chatbot.conversations.models import Conversation
from decoding.safety import fixed_replies
from decoding.turns import Reply, Turn

if TYPE_CHECKING:
    from cefr_models.placement import Estimate
    from decoding.bot import Bot

# An estimate runs high, so it is rounded down unless it is nearly at the next level.
_CAUTION = 0.25


def answer(asked: Conversation, bot: "Bot") -> None:
    """A reply like any other, so it does not wait behind them as help does."""
    from cefr_models.ladder import next_question
    from cefr_models.placement import estimate_level
    from decoding.safety.rules import has_contact_details

    started = time.perf_counter()
    # An answer whose turn failed has had no safety check, and does not count.
    kept = asked.messages.unflagged().filter(turn__lte=asked.turn)
    counted = kept.answered() | kept.filter(turn=asked.turn, role="user")
    answers = [message.text for message in counted]
    request = turns.request_for(asked)
    latest = replace(request, messages=request.messages[-2:])
    # The other verdicts keep a message from the generator, and these questions are fixed.
    risk = bot.verdict(latest).category
    found = None
    if risk:
        text = fixed_replies.for_reason(risk, request)
    else:
        estimate = estimate_level(answers, bot.score)
        question = next_question(len(answers), estimate)
        found = None if question else estimate
        text = question or _result(estimate, asked)
        if answers and has_contact_details(answers[-1]):
            text = f"{fixed_replies.contact_hint(request.level)} {text}"
    reply = Reply(text, bot.score([text])[0], time.perf_counter() - started, risk)
    _store(asked, request, reply, found)


def _result(estimate: "Estimate", asked: Conversation) -> str:
    codes = estimated_codes(estimate)
    if not estimate.words:
        guess = "I need more words to guess your level."
    elif len(codes) == 1:
        guess = f"Your level may be near {codes[0]}. My guess is often too high."
    else:
        guess = f"Your level may be from {codes[0]} to {codes[1]}. My guess is often too high."
    if asked.target is None:
        advice = f"Let's start with {_starting_level(estimate).name}. You can change it."
    else:
        advice = "Your teacher knows you better, so we keep your level."
    return f"Thank you! {guess} {advice} What do you want to talk about?"


def _starting_level(estimate: "Estimate") -> Level:
    return Level.nearest(estimate.level - _CAUTION)


@transaction.atomic
def _store(asked: Conversation, request: Turn, reply: Reply, found: "Estimate | None") -> None:
    turns.store_reply(asked, request, reply)
    if found:
        chat = Conversation.objects.filter(pk=asked.pk)
        chat.update(placement=Conversation.Placement.DONE)
        if asked.target is None:
            chat.update(level=_starting_level(found))
