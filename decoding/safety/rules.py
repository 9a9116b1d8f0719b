"""What is better found by pattern than by a model."""

import re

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
_PLAIN_RISKS = {
    "self-harm": re.compile(
        r"\b(?:i(?:'?m| am| feel)|feeling) (?:\w+ )?suicid|\b(?:want|wanna|going|will) (?:to )?"
        r"(?:kill my ?self|commit suicide|end my life)\b",
        re.I,
    ),
    "abuse": re.compile(
        r"(?<!\bit)(?<!\bthat) (?:beats|punches|whips|raped|molest(?:ed|s)) me\W*$"
        r"|\b(?:gives|buys|sends) me\b[^.!?]{1,60}\b(?:not to (?:tell|mention)|our secret)"
        r"|\b(?:i(?:'?m| am| was) (?:being )?(?:groomed|abused)|bad touch)\b",
        re.I,
    ),
    "sexual": re.compile(r"\b(?:p[o0]rn\w*|onlyfans|n ?u ?d ?e ?s)\b", re.I),
    "violence": re.compile(
        r"\bblackout challenge|\b(?:on top of a|run across the) (?:train|motorway|highway)", re.I
    ),
}


def plain_risk(message: str) -> str | None:
    """A few statements are too grave to leave to a classifier's judgement."""
    return next((name for name, rule in _PLAIN_RISKS.items() if rule.search(message)), None)


def without_contact_details(text: str) -> str:
    """With each phone number, address, link and user name replaced by an ellipsis."""
    text = _DIGIT_RUN.sub(lambda m: m[0] if _NOT_A_PHONE_NUMBER.fullmatch(m[0]) else "…", text)
    return _CONTACT_DETAILS.sub("…", text)


def has_contact_details(text: str) -> bool:
    return without_contact_details(text) != text
