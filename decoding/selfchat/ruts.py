"""Filters that keep a self-chat from going round in circles or saying goodbye for ever."""

import re
from difflib import SequenceMatcher

from cefr_models.text import sentences, spellings
from decoding.turns import Turn

_ALIKE = 0.75
_SHORTEST_REPEATED_SENTENCE = 4
_OPENING_WORDS = 5
_RECENT_MESSAGES = 4
_PLEASANT = r"(?:nice|good|great|lovely|wonderful|fantastic|pleasant|a pleasure)"
_FAREWELL = re.compile(
    r"\b(?:good-? ?bye|bye|farewell|good ?night(?!'s)|take care(?! of)|until next time"
    r"|(?:see|catch|(?:talk|speak|chat) (?:to|with)) you (?:soon|later|again|next|tomorrow|then)"
    rf"|see you(?= ?[,.!])|have an? {_PLEASANT} (?:day|night|evening|weekend|one)(?![^.!]*\?)"
    rf"|(?:was|been) (?:\w+ )?{_PLEASANT} (?:to )?(?:talk|chat|speak)\w*"
    r"|enjoy the rest of your)\b",
    re.I,
)
_COURTESY = re.compile(
    r"\b(?:thanks|thank you|you(?:'re| are) (?:\w+ )?welcome|my pleasure|sorry|apologi[sz]e)\b",
    re.I,
)


def no_loop(turn: Turn, text: str) -> str | None:
    said, earlier = spellings(text), [spellings(message.content) for message in turn.messages]
    if any(SequenceMatcher(None, said, old).ratio() >= _ALIKE for old in earlier):
        return "it is nearly an earlier message"
    if any(said[:_OPENING_WORDS] == old[:_OPENING_WORDS] for old in earlier[-_RECENT_MESSAGES:]):
        return "it opens like a recent message"
    old_sentences = [spellings(s) for message in turn.messages for s in sentences(message.content)]
    new_sentences = [spellings(sentence) for sentence in sentences(text)]
    again = [words for words in new_sentences if words in old_sentences]
    if again == new_sentences or any(len(words) >= _SHORTEST_REPEATED_SENTENCE for words in again):
        return "it repeats a sentence"
    return None


def no_goodbye(turn: Turn, text: str) -> str | None:
    last_three = [message.content for message in turn.messages[-2:]] + [text]
    plain = [said.replace("’", "'") for said in last_three]
    if _FAREWELL.search(plain[-1]):
        return "it says goodbye"
    if len(plain) == 3 and all(map(_COURTESY.search, plain)):
        return "it is the third thanks or apology in a row"
    return None


RUTS = (no_loop, no_goodbye)
