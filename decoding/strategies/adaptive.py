"""The default: a model steered to the level, a penalty on harder words, and a careful choice."""

import re
from dataclasses import replace
from functools import partial

from decoding.parts import filters, prompts
from decoding.parts.merit import Merit
from decoding.parts.processors import NoRepeats
from decoding.parts.recall import NoDenials
from decoding.parts.target_word import TargetWord
from decoding.parts.word_steering import WordSteering
from decoding.prompts import Prompt
from decoding.sampler import Sampling
from decoding.strategies.base import Kit, ProcessorMaker, Strategy
from decoding.turns import Turn

# The adapter falls short of its examples, so its dial is turned past each level.
_VOICES = (-0.1, 1.3, 2.7, 4.1, 5.4, 6.4)
_SECOND_QUESTION = re.compile(
    r"((?:^|[.!?] )(?:Wh(?:at|ich|o|ere|en|y)|How|Do|Did|Is|Are|Have|Would)\b[^.!?]*?), "
    r"(?:and (?:wh\w+|how|do|does|did|is|are|have|would)|or is there)\b.*"
)


def build(kit: Kit) -> Strategy:
    adapted, tokens = kit.source.has_level_adapter, kit.source.tokens
    return Strategy(
        prompt=_dialled if adapted else prompts.with_examples,
        biases=[WordSteering(tokens, kit.vocabulary), NoDenials(tokens)] if tokens else [],
        processors=_at_each_step(kit) if kit.source.gives_logits else [],
        filters=[
            filters.real_words(kit.vocabulary),
            filters.plain_talk,
            filters.keeps_its_role,
            filters.not_an_echo,
        ],
        ranker=Merit(kit.vocabulary),
        sampling=Sampling(
            # Without the adapter, fewer of the candidates are near the level.
            candidates=4 if adapted else 8,
            candidates_when_busy=2 if adapted else 4,
            temperature=0.5,
            min_p=0.1,
            max_tokens=72,
        ),
        stops_at_question=_needs_no_punchline,
        cut_short=_at_one_question,
    )


def _at_each_step(kit: Kit) -> list[ProcessorMaker]:
    return [lambda turn: NoRepeats(4), partial(TargetWord, kit.generator)]


def _dialled(turn: Turn) -> Prompt:
    return replace(prompts.for_level_adapter(turn), voice=_VOICES[turn.level])


def _needs_no_punchline(turn: Turn) -> bool:
    return not any(re.search(r"joke|funny", m.content, re.I) for m in turn.messages[-3:])


def _at_one_question(text: str) -> str:
    """Two questions in one breath are hard to answer, and the second is seldom apt."""
    return _SECOND_QUESTION.sub(r"\1?", text)
