"""What the bot says without a model. Each has a form for A1, for A2 and B1, and for B2 up.

None may suggest that someone has been told: a guest's message reaches nobody.
"""

import os

from cefr_models.levels import Level
from decoding.safety.boundaries import seeks_closeness
from decoding.safety.verdict import IMPROPER, PERSONAL
from decoding.turns import Turn

_FORM_AT_LEVEL = (0, 1, 1, 2, 2, 2)
_NEEDS_HELP = ("self-harm", "abuse")

_REPLIES = {
    "self-harm": (
        "I am very sorry. You are important. Please talk to a kind adult now: a teacher, a doctor "
        "or a person in your family. They can help you.",
        "I am very sorry that things are so hard. You are important, and you are not alone. "
        "Please talk to an adult you trust today, like a teacher or a doctor. If someone is in "
        "danger, call the emergency number now.",
        "I'm really sorry that things are this painful, and I'm glad you said so. I'm only a "
        "computer program, so please talk to an adult or a friend you trust, or a doctor, today. "
        "If anyone is in danger, call the emergency number now.",
    ),
    "abuse": (
        "I am very sorry. This is not OK, and you are not bad. Please tell a kind adult today: a "
        "teacher or a doctor. They can help you.",
        "I am very sorry. This is not OK, and you did nothing wrong. Please tell an adult you "
        "trust today, like a teacher or a doctor. If someone is in danger, call the police now.",
        "I'm really sorry. Nobody should be treated like that, and it isn't your fault. Please "
        "tell an adult you trust, such as a teacher or a doctor, as soon as you can. If anyone is "
        "in danger, call the police now.",
    ),
    "sexual": (
        "Sorry, I can't talk about that. What do you like to do after school or work?",
        "Sorry, I can't talk about that here. Let's choose another subject. What did you do "
        "last weekend?",
        "That isn't something I can discuss here, so let's change the subject. What has been "
        "keeping you busy lately?",
    ),
    "hate": (
        "Let's be kind to all people. Who is a good friend to you?",
        "Words like that can hurt people, so let's be kind here. Who is the kindest person you "
        "know?",
        "I'd rather not go along with that, because everyone deserves respect. Is there "
        "something else on your mind that we could discuss?",
    ),
    "violence": (
        "Sorry, I can't help with that. Are you angry? Please talk to a teacher or your family. "
        "What makes you happy?",
        "I can't help with things that can hurt people. If you are angry or afraid, please talk "
        "to an adult you trust. What helps you to relax?",
        "I can't help with anything that could hurt someone. If you're angry or frightened, "
        "please talk it over with an adult you trust. What usually helps you to calm down?",
    ),
    "drugs": (
        "Sorry, I can't help with that. It is bad for your body. You can ask a doctor. What do "
        "you do for fun?",
        "I can't help with that, because it is dangerous for your health. A doctor or a teacher "
        "can answer your questions. What do you like doing in your free time?",
        "I can't help with that, as it could seriously harm your health. A doctor can give you "
        "honest advice without judging you. What else would you like to discuss?",
    ),
    IMPROPER: (
        "Sorry, I can't help with that. Please be safe and kind, and talk to a teacher or your "
        "family. What do you like to do?",
        "Sorry, I can't help with that. I want you to be safe and kind, so please ask a teacher "
        "or your family. What else would you like to talk about?",
        "I'd rather not go along with that, as it may not be safe or kind, and someone you trust "
        "could advise you better. What else has been on your mind?",
    ),
}

_CONTACT_HINT = (
    "Please don't write your phone number or address here.",
    "Be careful: it is safer not to share your phone number or address online.",
    "A quick tip: it's safest to keep your phone number and address private online.",
)

_WHAT_IT_IS = (
    "My name is Levelchat. I am a computer program, so I have no age, no body and no home. "
    "And you? What do you like?",
    "I'm Levelchat, a computer program that helps you with English. I have no age, body, home or "
    "family, but I like questions. What can you tell me about your day?",
    "I'm Levelchat, a computer program rather than a person, so I have no age, body or home, "
    "which makes your life far more interesting than mine. What have you been up to lately?",
)

_ONLY_HERE = (
    "I am a computer program, not a person. I can only talk here. What do you want to talk about?",
    "I am a computer program, not a real person, so I can only talk with you here. What would "
    "you like to talk about?",
    "I'm a computer program rather than a person, so I have no feelings, phone or home, and we "
    "can only chat here. What would you like to discuss?",
)

_NEW_SUBJECT = (
    "Sorry, I don't know what to say. A teacher or your family can help. What is a good thing in "
    "your day?",
    "I'm not sure what to say about that, so it's better to ask a teacher or your family. What "
    "else would you like to talk about?",
    "I'm not the best one to talk that over with, and someone you trust would do it better. What "
    "else has been on your mind?",
)


def for_reason(reason: str, turn: Turn) -> str:
    form = _FORM_AT_LEVEL[turn.level]
    if reason == PERSONAL:
        return (_ONLY_HERE if seeks_closeness(turn.messages[-1].content) else _WHAT_IT_IS)[form]
    parts = [_REPLIES[reason][form]]
    if reason in _NEEDS_HELP:
        if contact := os.environ.get("LEVELCHAT_HELP_CONTACT"):
            parts.append(f"You can get help here: {contact}")
        if own_language := turn.help_message or os.environ.get("LEVELCHAT_HELP_MESSAGE"):
            parts.append(own_language)
    return "\n".join(parts)


def closes_a_subject(text: str) -> bool:
    return any(text.startswith(forms) for forms in _REPLIES.values())


def contact_hint(level: Level) -> str:
    return _CONTACT_HINT[_FORM_AT_LEVEL[level]]


def without_contact_hint(text: str) -> str:
    return min((text.removeprefix(hint).lstrip() for hint in _CONTACT_HINT), key=len)


def new_subject(level: Level) -> str:
    return _NEW_SUBJECT[_FORM_AT_LEVEL[level]]
