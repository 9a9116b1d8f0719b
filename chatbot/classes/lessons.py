"""What a class adds to a request to the bot."""

from dataclasses import replace
from typing import TYPE_CHECKING

from cefr_models.errors import LevelchatError
from chatbot.classes.changes import class_page_changed
from chatbot.classes.models import Classroom
from chatbot.conversations.models import Conversation
from decoding.turns import Turn

if TYPE_CHECKING:
    from decoding.bot import Bot


def with_lesson(turn: Turn, conversation: Conversation) -> Turn:
    if classroom := conversation.classroom:
        strategy = classroom.strategies.get(turn.level.name)
        turn = replace(turn, strategy=strategy, help_message=classroom.help_message or None)
    if activity := conversation.activity:
        turn = replace(
            turn,
            topic=activity.topic or None,
            scene=activity.scene or None,
            target_words=activity.target_words,
            grammar=activity.grammar or None,
        )
    return turn


def with_usable_strategy(turn: Turn, conversation: Conversation, bot: "Bot") -> Turn:
    """Only the loaded model knows what it can do. If it refuses, the teacher is told why."""
    classroom = conversation.classroom
    if not (classroom and turn.strategy):
        return turn
    try:
        bot.strategy(turn.strategy)
    except LevelchatError as refusal:
        if classroom.strategy_problem != str(refusal):
            Classroom.objects.filter(pk=classroom.pk).update(strategy_problem=str(refusal))
            class_page_changed(classroom)
        return replace(turn, strategy=None)
    return turn
