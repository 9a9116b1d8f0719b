"""Filters that keep a self-chat from going round in circles or saying goodbye for ever."""

import re
from difflib import SequenceMatcher

from cefr_models.text import sentences, spellings
from decoding.turns import Turn

_ALIKE = 0.75
_SHORTEST_REPEATED_SENTENCE = 4
_PLEASANT = r"(?:nice|good|great|lovely|wonderful|fantastic|pleasant|a pleasure)"
_FAREWELL = re.compile(
    r"\b(?:good-? ?bye|bye|farewell|good ?night(?!'s)|take care(?! of)|until next time"
    r"|(?:see|catch|(?:talk|speak|chat) (?:to|with)) you (?:soon|later|again|next|tomorrow|then)"
    rf"|see you(?= ?[,.!])|have an? {_PLEASANT} (?:day|night|evening|weekend|one)(?![^.!]*\?)"
    rf"|(?:was|been) (?:\w+ )?{_PLEASANT} (?:to )?(?:talk|chat|speak)\w*"
    r"|enjoy the rest of your)\b",
    re.I,
)
_THANKS = re.compile(r"\b(?:thanks|thank you|you(?:'re| are) (?:\w+ )?welcome|my pleasure)\b", re.I)


def no_loop(turn: Turn, text: str) -> str | None:
    said, earlier = spellings(text), [message.content for message in turn.messages]
    if any(SequenceMatcher(None, said, spellings(old)).ratio() >= _ALIKE for old in earlier):
        return "it is nearly an earlier message"
    old_sentences = [spellings(sentence) for old in earlier for sentence in sentences(old)]
    for words in map(spellings, sentences(text)):
        if len(words) >= _SHORTEST_REPEATED_SENTENCE and words in old_sentences:
            return "it repeats a sentence"
    return None


def no_goodbye(turn: Turn, text: str) -> str | None:
    last_three = [message.content for message in turn.messages[-2:]] + [text]
    plain = [said.replace("’", "'") for said in last_three]
    if _FAREWELL.search(plain[-1]):
        return "it says goodbye"
    if len(plain) == 3 and all(map(_THANKS.search, plain)):
        return "it is the third thanks in a row"
    return None
