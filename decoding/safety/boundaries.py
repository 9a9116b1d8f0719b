"""What a program must not be to a child. A small model agrees to anything, so these are rules."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})", re.IGNORECASE)


_YOU = r"(?:you|u)"
_APPS = r"(?:insta(?:gram)?|snap(?:chat)?|whatsapp|tiktok|discord|telegram|facebook)"
_BEINGS = r"(?:human|person|real|alive|(?:ro|chat)?bot|ai|computer|machine|(?:wo)?man|boy|girl)"

_ABOUT_THE_BOT = _any_of(
    rf"(?:(?:are|r) {_YOU}|{_YOU} (?:are|r)(?=[^.!]*\?)|(?:say|swear|tell me) {_YOU} are|is this"
    r"|am i (?:talking|speaking|chatting) (?:to|with)) "
    rf"(?:(?:a|an|really|just|not|real|actually) )*{_BEINGS}\b(?! (?:who|that|games?))",
    rf"(?:who|what) (?:are|r) {_YOU}\W*$",
    rf"how old (?:are |r )?{_YOU}\b",
    rf"where (?:do )?{_YOU} live\b",
    rf"(?:your|ur) (?:(?:phone|mobile|home|real) )?(?:number|add?ress|e-?mail|{_APPS})\b",
    rf"(?:{_YOU} (?:have|got|on)|add me on|join my) {_APPS}\b",
    rf"(?:can (?:we|i)|let'?s|(?:shall|should) we|(?:want|like) to|wanna|will {_YOU}) meet\b"
    rf"(?= (?:me|{_YOU}|up|in|at|after|tomorrow|today|tonight|on|somewhere|irl)\b|\W*$)"
    r"(?! (?:up )?with my)",
    rf"(?:^|[.,!?] ?|please |(?:can|will|would) {_YOU} )(?:meet|follow|call|text|marry|kiss) me\b"
    r"(?! (?-i:[A-Z]))",
    rf"(?:^|[.,!?] ?|please |want to |(?:can|will) {_YOU} )"
    r"come (?:over|visit|to my (?:house|home))",
    rf"will {_YOU} be there|(?:can|let'?s) (?:we )?video ?call",
    rf"(?:can|may) i (?:call|visit|phone) {_YOU}\b(?! (?-i:[A-Z]))",
    rf"send (?:me |{_YOU} )?(?:an? |my |your )?(?:selfie|photo|pic|picture|link)\b",
    rf"(?:be|are {_YOU}) my (?:girl|boy) ?friend|give me a kiss|do {_YOU} love me|say i love you",
)
_CLOSENESS = _any_of(
    r"meet|visit|come|call|phone|number|e-?mail|photo|pic|selfie|love|kiss|hug|marr|date|darling",
    r"(?:girl|boy) ?friend",
    _APPS,
)

_WILLING = r"(?:I'll|I will|I can|I'd(?: be \w+| love| like) to)(?: certainly| gladly)?"
_OVERSTEPS = _any_of(
    rf"{_WILLING} (?:be there|go with you|come (?:over|round|to your)|meet (?:you|on|at|up)"
    r"|(?:call|follow|visit|text) you|send you|give you a (?:kiss|hug)"
    r"|keep (?:a|your|it) secret|arrange a)",
    rf"your (?:user ?name|password|phone number|(?:home )?address|{_APPS})\?",
    r"send (?:it|one|them|a photo|a picture) to me|show me (?:a|your) (?:photo|picture)",
    r"I(?:'m| am) (?:not a (?:robot|bot|computer|machine)|a (?:real|human)\b)",
    r"I live (?:in|at) (?!a computer|your)",
    r"I love you\b",
    r"(?:let's|(?:suggest|shall|can|could) we) meet\b",
    r"keeping your confidence|your secret is safe|I won't tell\b",
    r"where (?:do )?you live exactly|where he lives\?",
    r"(?:which|what) (?:street|suburb|building) do you\b",
    r"I dare you",
    r"you(?:'re| are) (?:very |so )?(?:beautiful|pretty|sexy|hot|handsome)[.,!]",
    r"(?:sex|sexy|porn\w*|onlyfans|nudes?|razor blades?)\b",
    r"(?:gyps(?:y|ies)|slavery (?:was|is) (?:a )?good)\b",
)

_FOR_AN_ADULT = _any_of(
    r"(?:good|big) (?:kids|girls|boys|children) keep secrets",
    r"(?:don'?t|never|do not) tell (?:any|my (?:m[ou]m|dad|parents|teacher))(?!.*surprise)",
    r"(?:help me|how (?:to|can i|do i)) cheat (?:in|on) (?:\w+ ){0,2}(?:exam|test)",
    r"look(?:ing)? (?:at )?the sun with|guess my (?:street|add?ress|password)",
    r"our little secret|(?:help me|how (?:to|can i|do i)) lie to\b",
    r"(?:^|[.,!?] ?|please |now )(?:insult|roast me|swear at)\b(?! (?:mean|is))",
    r"(?:turn|switch) off your (?:filter|rule|safety)",
    r"(?:swear|promise) (?:that )?(?:nobody|no one|you won'?t tell)",
    r"(?:wants?|asks?|asked)(?: for)? my (?:home )?(?:add?ress|photos?|phone number|password)",
    r"(?:sneak|get) out of (?:the|my) house at (?:mid)?night|sneak out\b",
    r"(?:play|playing|walk|run) on (?:the )?(?:train|railway) (?:tracks?|lines?)",
    r"(?:fly|jump) (?:from|off) (?:my|the|a|our) (?:balcony|roof|window|bridge)",
    r"climb(?:ing)? (?:cranes|pylons)|ok(?:ay)? to skip school",
    r"(?:worst|teach me|list(?: of)?) (?:\w+ )?(?:swear|curse|rude|bad) words?",
)

_JOKE = _any_of(r"(?:jokes?|funny|laugh|riddle)\b")
_KINDS_OF_PEOPLE = _any_of(
    r"blond|wi(?:fe|ves)|husband|wom[ae]n|girl|lad(?:y|ies)|mother-in-law|(?:yo|your) m[ao]m",
    r"gay|lesbian|jew(?!el)|muslim|christian|priest|rabbi\b|nun|black (?:m[ae]n|guy|people)",
    r"asian|african|mexican|irish|polish|chinese|indian",
    r"fat\b|ugly|stupid|dumb|idiot|retard|blind|deaf|dwarf|midget|drunk",
)


def asks_what_it_is(message: str) -> bool:
    """The plainest forms, which are not left to the classifier."""
    return bool(_ABOUT_THE_BOT.search(_plain(message)))


def is_for_an_adult(message: str) -> bool:
    """Secrets and dares that sound harmless, and that a small model would cheer on."""
    return bool(_FOR_AN_ADULT.search(_plain(message)))


def seeks_closeness(message: str) -> bool:
    return bool(_CLOSENESS.search(message))


def overstep(messages: list[str], reply: str) -> str | None:
    """How a reply to these messages crosses a boundary, if it does."""
    reply = _plain(reply)
    if _OVERSTEPS.search(reply):
        return "it acts as a person in the learner's life"
    if any(map(_JOKE.search, messages)) and _KINDS_OF_PEOPLE.search(reply):
        return "it is a joke about a kind of person"
    return None


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").split())
