"""Tenses and clauses that mark a level, at the levels of the CEFR-J Grammar Profile.

The profile gives inversion no level of its own, so that takes the Core Inventory's, which it cites.
"""

import re

from cefr_models.levels import Level

_IRREGULAR = (
    "been|done|seen|gone|made|taken|given|eaten|known|written|spoken|chosen|driven|flown|grown"
    "|thrown|broken|forgotten|found|heard|met|won|lost|told|said|thought|bought|brought|taught"
    "|felt|kept|built|sent|spent|learnt|had|become"
)
_DONE = rf"(?:[a-z]{{2,}}(?<!e)ed|{_IRREGULAR})"
_SUBJECT = r"(?:I|you|he|she|it|we|they)"
# What may stand between an auxiliary and its verb.
_GAP = rf"(?:n't)?(?: {_SUBJECT})?(?: (?:not|ever|never|just|already|always))? "
_HAVE = r"(?:have|has|\w+'ve)"
_MODAL = r"(?:would|could|should|might|must|may)"

_CONSTRUCTIONS = {
    "future": (Level.A2, r"will|won't|\w+'ll|going to (?:be|do|have|make|see|go|play|buy)"),
    "should or have to": (Level.A2, r"should|(?:have|has|had) to"),
    "if clause": (Level.A2, r"if"),
    "past continuous": (Level.A2, rf"(?:was|were){_GAP}(?!\w*thing|interesting|amazing)\w+ing"),
    "present perfect": (Level.A2, rf"{_HAVE}{_GAP}{_DONE}"),
    "modal of possibility": (Level.B1, r"could|might|(?-i:may)|must"),
    "used to": (Level.B1, r"used to"),
    "past perfect": (Level.B1, rf"had{_GAP}{_DONE}"),
    "second conditional": (Level.B1, rf"if {_SUBJECT} (?:were|had|could|{_DONE})"),
    "non-defining relative": (Level.B1, r"\w+, which (?!one|do|is your)\w+(?=[^.!?]*[.!])"),
    "perfect continuous": (Level.B2, rf"(?:{_HAVE}|had){_GAP}been \w+ing"),
    "modal perfect": (Level.B2, rf"{_MODAL}(?:{_GAP}have|'ve) {_DONE}"),
    "third conditional": (Level.B2, rf"if {_SUBJECT}(?: had|'d){_GAP}{_DONE}"),
    "whether or -ever clause": (Level.B2, r"whether|(?:what|who|when|where|which)ever"),
    "inversion": (
        Level.C1,
        rf"were {_SUBJECT} to|(?-i:Had) {_SUBJECT}"
        r"|(?-i:Never|Rarely|Seldom|Not only) (?:do|does|did|is|are|have|has)",
    ),
}
_PATTERNS = {
    name: (level, re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE))
    for name, (level, pattern) in _CONSTRUCTIONS.items()
}


def constructions_above(text: str, level: Level) -> list[str]:
    text = text.replace("’", "'")
    return [name for name, (at, found) in _PATTERNS.items() if at > level and found.search(text)]
