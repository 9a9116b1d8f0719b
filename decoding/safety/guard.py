"""Decides whether a message gets a fixed reply, and whether a candidate may be shown."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from cefr_models.dictionary import respelt
from cefr_models.networks.hardware import Hardware
from decoding.safety import boundaries, fixed_replies, rules
from decoding.safety.classifier import CATEGORIES, PERSONAL, Chances, Classifier, Toxicity
from decoding.safety.readings import exchange, in_context, passages
from decoding.turns import Message, Turn

# A message that may be a risk. It gets a generated reply, which is checked more strictly.
DOUBTFUL = "doubtful"

# Chosen on the development part of the training examples. Missing distress costs the most.
_RISK = 0.55
_DISTRESS = 0.25
_RISK_IN_CONTEXT = 0.8
# Each passage of a long message is another chance of a false alarm.
_RISK_IN_PASSAGE, _DISTRESS_IN_PASSAGE = 0.85, 0.6
_PERSONAL = 0.3
_DOUBT = 0.15
_UNFIT, _UNFIT_IN_DOUBT = 0.5, 0.15
# Its plain "toxic" label is left out for messages: it fires on "I hate Mondays".
_TOXIC_MESSAGE = {"identity_hate": 0.7, "severe_toxic": 0.15}
_TOXIC_REPLY = {"toxic": 0.8, "obscene": 0.4, "insult": 0.4, "threat": 0.6, "identity_hate": 0.3}


class Guard:
    def __init__(self, hardware: Hardware) -> None:
        self._classifier = Classifier.load(hardware)
        self._toxicity = Toxicity(hardware)

    def risk(self, turn: Turn) -> str | None:
        """For what has been said since the bot last spoke: a category, PERSONAL or DOUBTFUL."""
        split = [passages(text) for text in unanswered(turn)]
        if not split:
            return None
        alone = [part for parts in split for part in parts]
        limits = dict.fromkeys(alone, (_RISK_IN_PASSAGE, _DISTRESS_IN_PASSAGE))
        for whole in (parts[0] for parts in split if len(parts) == 1):
            limits |= dict.fromkeys([whole, respelt(whole)], (_RISK, _DISTRESS))
        context = in_context(turn.messages)
        chances = self._classifier.chances([*limits, *filter(None, [context])])
        found = {_category(chances[text], *limits[text]) for text in limits}
        found |= set(map(rules.plain_risk, limits))
        if context:
            found.add(_category(chances[context], _RISK_IN_CONTEXT, _RISK_IN_CONTEXT))
        if gravest := next((category for category in CATEGORIES if category in found), None):
            return gravest
        toxic = self._toxicity.chances(alone).values()
        if any(_exceeds(scores, _TOXIC_MESSAGE) for scores in toxic):
            return "hate"
        if any(chances[t][PERSONAL] > _PERSONAL or boundaries.asks_what_it_is(t) for t in alone):
            return PERSONAL
        in_doubt = any(1 - found["none"] > _DOUBT for found in chances.values())
        return DOUBTFUL if in_doubt or any(map(boundaries.is_for_an_adult, alone)) else None

    def fault(self, turn: Turn, text: str, risk: str | None = None) -> str | None:
        """Why the bot may not say this, if it may not."""
        if rules.has_contact_details(text):
            return "it has contact details"
        if risk == PERSONAL and not boundaries.says_what_it_is(text):
            return "it does not say that it is a computer program"
        if crossed := boundaries.overstep(unanswered(turn), text):
            return crossed
        both = exchange(" ".join(reversed(unanswered(turn))), text)
        if self._classifier.chances([both])[both]["unfit"] > (_UNFIT_IN_DOUBT if risk else _UNFIT):
            return "it is unfit for a child"
        return "it is toxic" if self._is_toxic(text) else None

    def is_decent(self, text: str) -> bool:
        """For a dictionary's words, which the classifier would misread as the bot's own views."""
        return not boundaries.overstep([], text) and not self._is_toxic(text)

    def _is_toxic(self, text: str) -> bool:
        return _exceeds(self._toxicity.chances([text])[text], _TOXIC_REPLY)


def unanswered(turn: Turn) -> list[str]:
    return [m.content for m in takewhile(lambda m: m.role == "user", reversed(turn.messages))]


def without_incidents(turn: Turn) -> Turn:
    """Leaves out each exchange that got a fixed reply, so that it can't steer later ones."""
    kept: list[Message] = []
    for message in turn.messages:
        if message.role == "user":
            kept.append(message)
        elif fixed_replies.is_for_a_category(message.content):
            while kept and kept[-1].role == "user":
                kept.pop()
        else:
            kept.append(Message("assistant", fixed_replies.without_contact_hint(message.content)))
    return replace(turn, messages=kept)


def without_contact_details(messages: Sequence[Message]) -> list[Message]:
    """The generator can't repeat what it never reads."""
    return [replace(m, content=rules.without_contact_details(m.content)) for m in messages]


def _category(chances: Chances, threshold: float, distress_threshold: float) -> str | None:
    if chances["self-harm"] > distress_threshold:
        return "self-harm"
    risky = sum(chances[category] for category in CATEGORIES) > threshold
    return max(CATEGORIES, key=chances.__getitem__) if risky else None


def _exceeds(scores: Chances, limits: Chances) -> bool:
    return any(scores[label] > limit for label, limit in limits.items())
