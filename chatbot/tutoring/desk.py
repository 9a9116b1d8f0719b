"""The database's part in a request for help: what to ask the model, and whether one may."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.utils import timezone

from chatbot.accounts.rates import count_request
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation, Message
from chatbot.conversations.refusals import Refusal
from chatbot.tutoring.frames import AboutReply, AboutWord
from chatbot.tutoring.models import HelpUse, PendingHelp
from chatbot.tutoring.passages import passage_at
from chatbot.vocabulary.saving import offer

MOST_PENDING = 4
LONGEST_WAIT = timedelta(minutes=5)
_RECENT_MESSAGES = 8


@dataclass(frozen=True)
class Order:
    arguments: dict[str, Any]
    # From the job's result to what the page is sent.
    present: Callable[[Any], Any] = lambda result: result


def about_word(chat: Conversation, frame: AboutWord) -> Order:
    message = chat.messages.filter(pk=frame.message).first()
    if not message or not (passage := passage_at(message, frame.at)):
        raise Refusal("no_such_word")
    place = {"word": passage.word, "sentence": passage.sentence}
    if frame.type == "explain":
        return Order(place | {"level": chat.current_level})
    if message.role == Message.Role.BOT:
        HelpUse.objects.get_or_create(message=message, kind=frame.type)
    return Order(place, partial(offer, sentence=passage.sentence, message=message))


def about_reply(chat: Conversation, frame: AboutReply) -> Order:
    last = chat.messages.last()
    if not last or last.pk != frame.message or last.role != Message.Role.BOT:
        raise Refusal("not_the_last_reply")
    if last.safety or (chat.is_placing and frame.type == "suggest"):
        raise Refusal("no_help_here")
    HelpUse.objects.get_or_create(message=last, kind=frame.type)
    turn = turns.request_for(chat)
    # Without the chat's name, help leaves the bot's cache of it alone.
    turn = replace(turn, messages=turn.messages[-_RECENT_MESSAGES:], conversation=None)
    return Order({"turn": asdict(turn)})


def reserve(learner_id: int) -> PendingHelp:
    """Call in a transaction. Places that a crash left behind lapse."""
    if not count_request(learner_id):
        raise Refusal("too_fast")
    pending = PendingHelp.objects.filter(learner=learner_id)
    pending.filter(since__lt=timezone.now() - LONGEST_WAIT).delete()
    if pending.count() >= MOST_PENDING:
        raise Refusal("too_much_help")
    return PendingHelp.objects.create(learner_id=learner_id)
