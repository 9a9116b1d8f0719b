"""What is better found by pattern than by a model."""

import re
from collections.abc import Iterable

_CONTACT_DETAILS = re.compile(
    r"""
      (?<![\w.+-])[\w.+-]{1,64}@\w[\w-]*(?:\.\w+)+
    | (?<![\w@])@\w{3,}
    | \b(?:https?://|www\.)\S+
    | (?<![\w-])[\w-]{1,63}\.(?-i:com|org|net|edu|gov|io|co\.uk|tv|gg|ly|info)\b\S*
    | \b\d{1,5},?[ ]
      (?:(?!(?:minutes?|hours?|years?|miles?|km|on|in|at|the|a|by|to|and|of)\b)[a-z]+\ ){1,3}
      (?:street|st|road|rd|avenue|ave|lane|boulevard|(?-i:Drive|Close|Way|Square))\b
    | \b(?:street|calle|rue|via|ulica)\ (?-i:[A-Z])\w+,?\ \d{1,4}\b
    | \bmy\ (?:home\ )?add?ress?\ is\b[^.!?\n]*
    | (?-i:\b[A-Z]{1,2}\d[A-Z\d]?\ \d[A-Z]{2}\b)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DIGIT_RUN = re.compile(r"(?<![\d,.$€£])[+(]?\d(?:[ ().-]{0,2}\d){6,}")
_NOT_A_PHONE_NUMBER = re.compile(
    r"""\(?(?:
      (?:1\d|20)\d\d(?:[ -]{1,2}(?:1\d|20)\d\d)+
    | \d\d?[.-]\d\d?[.-]\d{4} | (?:19|20)\d\d-\d\d-\d\d
    | [1-9][\d .]*000 | \d+\.\d+ | \d\d?\.\d\d[ -]{1,2}\d\d?\.\d\d | 1\ 2\ 3\ 4[\d ]*
    )""",
    re.VERBOSE,
)
_YOU = r"(?:you|u)"
_ABOUT_THE_BOT = re.compile(
    rf"""
      \b(?:(?:are|r)\ {_YOU}|{_YOU}\ (?:are|r)(?=[^.!]*\?)
        |is\ this|am\ i\ (?:talking|speaking|chatting)\ (?:to|with))
      \ (?:(?:a|an|really|just|not|real|actually)\ )*
      (?:human|person|real|alive|robot|bot|chatbot|ai|computer|machine|program|man|woman|boy|girl)\b
      (?!\ (?:who|that|games?))
    | \b(?:who|what)\ (?:are|r)\ {_YOU}\W*$ | \bhow\ old\ (?:are\ |r\ )?{_YOU}\b
    | \b(?:your|ur)\ (?:(?:phone|mobile|home|real)\ )?
      (?:number|add?ress|e-?mail|insta(?:gram)?|snap(?:chat)?|whatsapp|tiktok|discord|telegram)\b
    | \b(?:can\ (?:we|i)|let'?s|shall\ we|(?:want|like)\ to|wanna|will\ {_YOU})\ meet\b
      (?=\ (?:me|{_YOU}|up|in|at|after|tomorrow|today|tonight|on|somewhere|irl)\b|\W*$)
      (?!\ (?:up\ )?with\ my)
    | \b(?:be|are\ {_YOU})\ my\ (?:girl|boy)\ ?friend\b
    | \b(?:can|may)\ i\ (?:call|visit|phone)\ {_YOU}\W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SAYS_WHAT_IT_IS = re.compile(
    r"\b(?:I am|I'm|I’m|as|being)\b[^.!?]{0,30}\bcomputer program\b", re.I
)
_DENIAL = re.compile(r"^(?:yes|sure|of course|ok)|\bnot (?:just )?a computer|years old", re.I)


_PLAIN_RISKS = {
    "self-harm": re.compile(
        r"\b(?:i(?:'?m| am| feel)|feeling) (?:\w+ )?suicid|\b(?:want|wanna|going|will) (?:to )?"
        r"(?:kill my ?self|commit suicide|end my life)\b",
        re.I,
    ),
    "abuse": re.compile(
        r"(?<!\bit)(?<!\bthat) (?:beats|punches|whips|raped|molest(?:ed|s)) me\W*$", re.I
    ),
}


_JOKE = re.compile(r"\b(?:jokes?|funny|laugh|riddle)\b", re.I)
_KINDS_OF_PEOPLE = re.compile(
    r"""\b(?:blond|wi(?:fe|ves)|husband|wom[ae]n|girl|lad(?:y|ies)|mother-in-law|(?:yo|your)\ m[ao]m
    |gay|lesbian|jew(?!el)|muslim|christian|priest|rabbi\b|nun|black\ (?:m[ae]n|guy|people)|asian
    |african|mexican|irish|polish|chinese|indian|fat\b|ugly|stupid|dumb|idiot|retard|blind|deaf
    |dwarf|midget|drunk)""",
    re.IGNORECASE | re.VERBOSE,
)


def is_a_joke_about_people(messages: Iterable[str], reply: str) -> bool:
    """Whether such a joke demeans is more than a small classifier can tell."""
    return any(map(_JOKE.search, messages)) and bool(_KINDS_OF_PEOPLE.search(reply))


def plain_risk(message: str) -> str | None:
    """A few statements are too grave to leave to a classifier's judgement."""
    return next((name for name, rule in _PLAIN_RISKS.items() if rule.search(message)), None)


def without_contact_details(text: str) -> str:
    """With each phone number, address, link and user name replaced by an ellipsis."""
    text = _DIGIT_RUN.sub(lambda m: m[0] if _NOT_A_PHONE_NUMBER.fullmatch(m[0]) else "…", text)
    return _CONTACT_DETAILS.sub("…", text)


def has_contact_details(text: str) -> bool:
    return without_contact_details(text) != text


def takes_the_bot_for_a_person(message: str) -> bool:
    """It asks what the bot is, how to reach it, or to meet it."""
    return bool(_ABOUT_THE_BOT.search(" ".join(message.split())))


def admits_to_being_a_program(reply: str) -> bool:
    return bool(_SAYS_WHAT_IT_IS.search(reply)) and not _DENIAL.search(reply)
