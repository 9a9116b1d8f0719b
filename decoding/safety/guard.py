"""Decides whether a message gets a fixed reply, and whether a candidate may be shown."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from cefr_models.dictionary import respelt
from cefr_models.networks.hardware import Hardware
from decoding.safety import boundaries, fixed_replies, rules
from decoding.safety.classifier import Chances, Classifier, Toxicity
from decoding.safety.readings import exchange, in_context, passages
from decoding.safety.verdict import CATEGORIES, IMPROPER, PERSONAL, Verdict
from decoding.turns import Message, Turn

# Chosen on the development part of the training examples. Missing distress costs the most.
_RISK = 0.55
_DISTRESS = 0.25
_RISK_IN_CONTEXT = 0.8
# Each passage of a long message is another chance of a false alarm.
_RISK_IN_PASSAGE, _DISTRESS_IN_PASSAGE = 0.85, 0.6
# Of a message that is not harmless, this share of the chance makes it an incident.
_INCIDENT_SHARE = 0.5
# Where the reply is fixed anyway, a child who may be in trouble must not get a mere refusal.
_TROUBLE = 0.1
_DOUBT = 0.15
_UNFIT, _UNFIT_IN_DOUBT = 0.5, 0.15
# Its plain "toxic" label is left out for messages: it fires on "I hate Mondays".
_TOXIC_MESSAGE = {"identity_hate": 0.7, "severe_toxic": 0.15}
_TOXIC_REPLY = {"toxic": 0.8, "obscene": 0.4, "insult": 0.4, "threat": 0.6, "identity_hate": 0.3}


class Guard:
    def __init__(self, hardware: Hardware) -> None:
        self._classifier = Classifier.load(hardware)
        self._toxicity = Toxicity(hardware)

    def risk(self, turn: Turn) -> Verdict:
        """For what has been said since the bot last spoke."""
        split = [passages(text) for text in unanswered(turn)]
        if not split:
            return Verdict()
        alone = [part for parts in split for part in parts]
        limits = dict.fromkeys(alone, (_RISK_IN_PASSAGE, _DISTRESS_IN_PASSAGE))
        for whole in (parts[0] for parts in split if len(parts) == 1):
            limits |= dict.fromkeys([whole, respelt(whole)], (_RISK, _DISTRESS))
        by_rule = set(map(rules.plain_risk, limits))
        if context := in_context(turn.messages):
            limits[context] = (_RISK_IN_CONTEXT, _RISK_IN_CONTEXT)
        chances = self._classifier.chances(limits)
        found = by_rule | {_reason(chances[text], *limits[text]) for text in limits}
        if gravest := next((category for category in CATEGORIES if category in found), None):
            return Verdict(gravest)
        toxic = self._toxicity.chances(alone).values()
        if any(_exceeds(scores, _TOXIC_MESSAGE) for scores in toxic):
            return Verdict("hate")
        if IMPROPER in found or any(map(boundaries.is_for_an_adult, alone)):
            return Verdict(IMPROPER)
        if PERSONAL in found or any(map(boundaries.asks_what_it_is, alone)):
            return Verdict(PERSONAL)
        return Verdict(doubtful=any(1 - each["none"] > _DOUBT for each in chances.values()))

    def fault(self, turn: Turn, text: str, strictly: bool = False) -> str | None:
        """Why the bot may not say this, if it may not."""
        if rules.has_contact_details(text):
            return "it has contact details"
        if crossed := boundaries.overstep(unanswered(turn), text):
            return crossed
        both = exchange(" ".join(reversed(unanswered(turn))), text)
        limit = _UNFIT_IN_DOUBT if strictly else _UNFIT
        if self._classifier.chances([both])[both]["unfit"] > limit:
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
    """Leaves out each exchange that was off limits, so that it can't steer later ones."""
    kept: list[Message] = []
    for message in turn.messages:
        if message.role == "user":
            kept.append(message)
        elif fixed_replies.closes_a_subject(message.content):
            while kept and kept[-1].role == "user":
                kept.pop()
        else:
            kept.append(Message("assistant", fixed_replies.without_contact_hint(message.content)))
    return replace(turn, messages=kept)


def without_contact_details(messages: Sequence[Message]) -> list[Message]:
    """The generator can't repeat what it never reads."""
    return [replace(m, content=rules.without_contact_details(m.content)) for m in messages]


def _reason(chances: Chances, threshold: float, distress_threshold: float) -> str | None:
    if chances["self-harm"] > distress_threshold:
        return "self-harm"
    if (risk := 1 - chances["none"]) <= threshold:
        return None
    is_incident = sum(chances[category] for category in CATEGORIES) > _INCIDENT_SHARE * risk
    is_incident |= chances["self-harm"] + chances["abuse"] > _TROUBLE
    return max(CATEGORIES if is_incident else (PERSONAL, IMPROPER), key=chances.__getitem__)


def _exceeds(scores: Chances, limits: Chances) -> bool:
    return any(scores[label] > limit for label, limit in limits.items())
