"""The life of a turn in the database: queued, then answered or failed.

The queue is the set of conversations with a `queued_at`, so it outlives the process, and a
message joins it in the same transaction that stores it.
"""

from collections import Counter
from dataclasses import replace
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from cefr_models.levels import Level
from cefr_models.text import spellings
from chatbot.accounts.models import User
from chatbot.accounts.rates import count_request
from chatbot.classes.alerts import raise_alert
from chatbot.classes.lessons import with_lesson
from chatbot.classes.models import Activity, membership_of
from chatbot.conversations.models import Conversation, Message
from chatbot.conversations.refusals import Refusal
from chatbot.tutoring import corrections
from chatbot.vocabulary.schedule import words_for_a_chat
from decoding import turns as bot


@transaction.atomic
def open_conversation(
    owner: User, level: Level | None = None, topic: str = "", activity: Activity | None = None
) -> Conversation:
    """Without a level, the chat takes the teacher's."""
    conversation = Conversation(
        owner=owner,
        membership=membership_of(owner),
        activity=activity,
        topic=activity.topic if activity else topic,
        title=activity.title if activity else "",
        review_words=words_for_a_chat(owner),
    )
    conversation.level = conversation.current_level if level is None else level
    conversation.target_at_choice = conversation.target
    _enqueue(conversation)
    return conversation


@transaction.atomic
def open_placement(owner: User) -> Conversation:
    conversation = open_conversation(owner, None if membership_of(owner) else Level.A1)
    conversation.placement = Conversation.Placement.ASKING
    conversation.save(update_fields=["placement"])
    return conversation


def choose_level(conversation: Conversation, level: Level) -> None:
    if conversation.level_is_fixed:
        raise Refusal("level_is_fixed")
    chosen = Conversation.objects.filter(pk=conversation.pk)
    chosen.update(level=level, target_at_choice=conversation.target)


@transaction.atomic
def accept_message(conversation_id: UUID, client_id: str, text: str) -> None:
    conversation = _locked(conversation_id)
    if conversation.messages.filter(client_id=client_id).exists():
        return
    if conversation.queued_at:
        raise Refusal("not_your_turn")
    conversation.turn += 1
    conversation.learner_words += len(spellings(text))
    _enqueue(conversation)
    conversation.messages.create(
        turn=conversation.turn, role=Message.Role.LEARNER, text=text, client_id=client_id
    )


@transaction.atomic
def retry(conversation_id: UUID) -> None:
    conversation = _locked(conversation_id)
    if conversation.turn_failed:
        _enqueue(conversation)


def request_for(conversation: Conversation) -> bot.Turn:
    messages = list(conversation.messages.filter(turn__lte=conversation.turn))
    # A failed turn that the learner moved on from is left out: it might fail the next one too.
    per_turn = Counter(message.turn for message in messages)
    history = [
        message.for_the_bot
        for message in messages
        if per_turn[message.turn] == 2 or message.turn in {0, conversation.turn}
    ]
    request = bot.Turn(
        level=conversation.current_level,
        messages=history,
        topic=conversation.topic or None,
        conversation=str(conversation.pk),
    )
    request = with_lesson(request, conversation)
    words = dict.fromkeys([*request.target_words, *conversation.review_words])
    return replace(request, target_words=list(words))


@transaction.atomic
def store_reply(asked: Conversation, request: bot.Turn, reply: bot.Reply) -> None:
    """`asked` is the conversation as it was when the bot began. A second reply is dropped."""
    owed = _dequeue(asked, failed=False)
    stored = Conversation.objects.filter(pk=asked.pk)
    if reply.safety and (owed or not stored.exists()):
        raise_alert(asked, reply.safety, request.messages[-1].content)
    if owed:
        stored.update(bot_words=F("bot_words") + len(spellings(reply.text)))
        asked.messages.create(
            turn=asked.turn,
            role=Message.Role.BOT,
            text=reply.text,
            target_level=request.level,
            measured_level=reply.level,
            seconds=reply.seconds,
            waited=(timezone.now() - asked.active_at).total_seconds(),
            safety=reply.safety or "",
            new_words=list(reply.new_words),
        )
        if not reply.safety:
            corrections.owe(asked)


def store_failure(asked: Conversation) -> None:
    _dequeue(asked, failed=True)


def _locked(conversation_id: UUID) -> Conversation:
    return Conversation.objects.select_for_update().get(pk=conversation_id)


def _enqueue(conversation: Conversation) -> None:
    if not count_request(conversation.owner_id):
        raise Refusal("too_fast")
    queue = Conversation.objects.queued()
    if queue.filter(owner=conversation.owner_id).count() >= settings.QUEUE_LIMIT_PER_LEARNER:
        raise Refusal("too_many_chats")
    if queue.count() >= settings.QUEUE_LIMIT:
        raise Refusal("queue_full")
    conversation.queued_at = conversation.active_at = timezone.now()
    conversation.turn_failed, conversation.tries = False, 0
    conversation.save()


def _dequeue(asked: Conversation, *, failed: bool) -> bool:
    """False if the turn has already ended, or the conversation has been deleted."""
    still_owed = Conversation.objects.queued().filter(pk=asked.pk, turn=asked.turn)
    return still_owed.update(queued_at=None, turn_failed=failed) > 0
