"""The default: a model steered to the level, a penalty on harder words, and a careful choice."""

from decoding.parts import filters, prompts
from decoding.parts.processors import NoRepeats
from decoding.parts.rankers import by_merit
from decoding.parts.word_steering import WordSteering
from decoding.sampler import Sampling
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    adapted = kit.generator.has_level_adapter
    return Strategy(
        prompt=prompts.for_level_adapter if adapted else prompts.with_examples,
        processors=[lambda turn: NoRepeats(4), WordSteering(kit.generator, kit.vocabulary)],
        filters=[filters.real_words(kit.vocabulary), filters.plain_talk, filters.not_an_echo],
        ranker=by_merit(kit.vocabulary),
        sampling=Sampling(
            # Without the adapter, fewer of the candidates are near the level.
            candidates=4 if adapted else 8,
            candidates_when_busy=2 if adapted else 4,
            temperature=0.7,
            min_p=0.08,
            max_tokens=64,
        ),
        stops_at_question=True,
    )
