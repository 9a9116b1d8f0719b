"""What the bot says when no candidate is fit to show. Every word is A1."""

from decoding.turns import Turn

_OPENING = "Hello! How are you today?"
_ASKING_FOR_MORE = (
    "Can you tell me more about that?",
    "Sorry, I don't understand. Can you say it again?",
    "OK. What do you want to talk about now?",
)


def fallback_reply(turn: Turn) -> str:
    if not turn.messages:
        return _OPENING
    said = [message.content for message in turn.messages]
    return min(_ASKING_FOR_MORE, key=said.count)
