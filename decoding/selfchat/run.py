"""Generates the dialogues of a design that a file lacks."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, cast

import torch
from tqdm import tqdm

from cefr_models import paths
from cefr_models.files import digest
from cefr_models.levels import Level
from cefr_models.networks.hardware import Hardware
from cefr_models.vocabulary import Vocabulary
from decoding.generators.loading import chosen_model, model_label, model_revision
from decoding.selfchat.design import Case, Design
from decoding.selfchat.lockstep import SelfChatBot
from decoding.selfchat.output import Output, opened
from decoding.selfchat.talk import talk
from decoding.turns import Reply, Turn

# An unmodified dialogue's level only chooses the wording of a fixed line.
_LEVEL_WITHOUT_TARGET = Level.B1


def run(
    design: Design, path: Path, model: str | None = None, safety: bool = True
) -> dict[str, float]:
    """Gives the counts, and the seconds spent generating."""
    model, cases = chosen_model(model), design.cases()
    with opened(path, settings_of_design(design) | setup(model, safety)) as output:
        missing = [case for case in cases if case.id not in output.ids]
        seconds = _generate(design, missing, output, model, safety) if missing else 0
    return summary(design, missing, seconds)


def summary(design: Design, generated: list[Case], seconds: float) -> dict[str, float]:
    counts = {"dialogues": len(design.cases()), "generated": len(generated)}
    return {**counts, "seconds": round(seconds, 1)}


def settings_of_design(design: Design) -> dict[str, Any]:
    levels = [level.name for level in design.levels]
    return asdict(design) | {"levels": levels, "openers": _digest_of(design.openers)}


def setup(model: str, safety: bool) -> dict[str, Any]:
    """All else that the dialogues depend on, apart from the code and the processor."""
    files = [*paths.SHIPPED.glob("*"), *paths.retrained().glob("*")]
    trained = {path.name for path in files if path.is_file()}
    return {
        "safety": safety,
        "model": model_label(model),
        "revision": model_revision(model),
        "word_list": _digest_of(Vocabulary.load().listed),
        "level_models": digest(map(paths.trained, sorted(trained))),
        "device": str(Hardware.choose()),
        "torch": torch.__version__,
        "cache_mb": os.environ.get("LEVELCHAT_CACHE_MB") or None,
    }


def _generate(
    design: Design, missing: list[Case], output: Output, model: str, safety: bool
) -> float:
    strategies = list(dict.fromkeys(case.strategy for case in missing))
    bot = cast(SelfChatBot, SelfChatBot.load(model, strategies[0], unsafe_for_research=not safety))
    try:
        # A batch with any dialogue missing is made again whole, as it was the first time.
        batches = [
            batch
            for name in strategies
            for batch in design.batches(name, bot.strategy(name).sampling.candidates)
            if any(case.id not in output.ids for case in batch)
        ]
        started = time.perf_counter()
        with progress_bar(design, sum(map(len, batches))) as bar:
            for batch in batches:
                bar.set_description(batch[0].strategy)
                sampling = asdict(bot.strategy(batch[0].strategy).sampling)
                lead = partial(dialogue, bot.reply, design=design, sampling=sampling)
                jobs = [partial(lead, case, on_message=bar.update) for case in batch]
                output.add(bot.together(jobs))
        return time.perf_counter() - started
    finally:
        bot.close()


def progress_bar(design: Design, dialogues_left: int) -> tqdm:
    each, dialogues = design.messages - 1, len(design.cases())
    done = each * (dialogues - dialogues_left)
    # Messages arrive in bursts, so only the mean rate gives a steady time left.
    return tqdm(total=each * dialogues, initial=done, unit="message", smoothing=0)


def dialogue(
    reply: Callable[[Turn], Reply],
    case: Case,
    design: Design,
    sampling: dict[str, Any],
    on_message: Callable[[int], object],
) -> dict[str, Any]:
    level = _LEVEL_WITHOUT_TARGET if case.level is None else case.level
    start = Turn(level, strategy=case.strategy, seed=case.seed, conversation=case.id)
    return {
        "id": case.id,
        "level": None if case.level is None else case.level.name,
        "strategy": case.strategy,
        **asdict(talk(reply, start, case.opener, design.messages, on_message)),
        "seed": case.seed,
        "sampling": sampling,
    }


def _digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
