"""Each of Levelchat's times beside its peer's, for one model."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from cefr_models.levels import Level
from cefr_models.networks.hardware import Hardware
from chatbot.benchmark.lesson import LEVEL, TURNS_COMPARED, Lesson, time_lesson
from decoding.benchmark import peers
from decoding.benchmark.candidates import (
    CANDIDATES,
    PROMPT_TOKENS,
    REPLY_TOKENS,
    candidates_seconds,
    mean_kl,
)
from decoding.benchmark.fidelity import logits_on_conversations
from decoding.bot import Bot
from decoding.generators.base import Generator
from decoding.generators.loading import load_stock
from decoding.generators.sample import CALIBRATION
from decoding.parts.prompts import without_level
from decoding.turns import Message, Role, Turn

Row = dict[str, Any]


def compare(
    model: str, parts: Sequence[str], turns: int, llama_cpp: tuple[Path, Path] | None
) -> Iterator[Row]:
    # Loading first also converts the weights, which makes the server's start a warm one.
    bot = Bot.load(model, cache_mb=0)
    generator, hardware = bot.kit.generator, Hardware.choose()
    prompt = (generator.prefix(CALIBRATION).tokens * 2)[: min(PROMPT_TOKENS, generator.positions)]
    lesson = time_lesson(model, turns) if "turns" in parts else None
    stock = bot.worker.call(
        lambda: load_stock(model)[1].to(hardware.device, peers.peer_dtype(hardware))
    )
    peer = f"transformers, {stock.dtype}".replace("torch.", "")

    def generating(tokens: list[int], candidates: int, length: int) -> float:
        work = partial(peers.generate, stock, tokens, candidates, length)
        return bot.worker.call(lambda: peers.seconds(work))

    if "candidates" in parts:
        size = generator.vocabulary_size
        ours = candidates_seconds(generator.network, bot.worker, prompt, size, runs=3)
        yield _row("20 candidates", ours, peer, generating(prompt, CANDIDATES, REPLY_TOKENS))
        if llama_cpp:
            theirs = peers.llama_cpp_seconds(*llama_cpp, len(prompt), CANDIDATES, REPLY_TOKENS)
            yield _row("20 candidates", ours, "llama.cpp", theirs)
    if "fidelity" in parts and not stock.config.is_encoder_decoder:
        logits = bot.worker.call(lambda: logits_on_conversations(generator, stock, count=3))
        yield {"work": "mean KL", "value": mean_kl(*logits), "peer": peer}
    if lesson:
        figures = lesson.figures
        for name, first in (("early_turn", 1), ("late_turn", turns - TURNS_COMPARED + 1)):
            tokens, length = _typical_turn(generator, lesson, range(first, first + TURNS_COMPARED))
            yield _row(name, figures[name], peer, generating(tokens, 1, length))
        yield _row("late_turn", figures["late_turn"], "early_turn", figures["early_turn"])
        yield _row(
            "safety_checks", _checks_seconds(bot, lesson), "early_turn", figures["early_turn"]
        )
        yield _row("class_at_once", figures["class_at_once"], "in a row", figures["class_in_a_row"])
        for name in ("class_first", "slowest_turn", "start_to_first_reply", "peak_gb"):
            yield {"work": name, "value": figures[name]}
    bot.close()


def _typical_turn(generator: Generator, lesson: Lesson, turns: range) -> tuple[list[int], int]:
    """The middle turn's prompt, with no level in it, and the median length of the replies."""
    prompt = without_level(_turn(lesson, turns[len(turns) // 2]))
    lengths = [len(generator.encode(lesson.texts[2 * turn])) for turn in turns]
    return generator.prefix(prompt).tokens, int(median(lengths))


def _checks_seconds(bot: Bot, lesson: Lesson) -> float:
    """The median for an early turn's message and its reply."""

    def check(number: int) -> None:
        if guard := bot.guard:
            turn = _turn(lesson, number)
            guard.fault(turn, lesson.texts[2 * number], guard.risk(turn).doubtful)

    timed = (partial(peers.seconds, partial(check, n)) for n in range(1, TURNS_COMPARED + 1))
    return round(median(map(bot.worker.call, timed)), 2)


def _turn(lesson: Lesson, number: int) -> Turn:
    roles: list[Role] = ["assistant", "user"]
    said = enumerate(lesson.texts[: 2 * number])
    return Turn(Level[LEVEL], [Message(roles[index % 2], text) for index, text in said])


def _row(work: str, ours: float, peer: str, theirs: float) -> Row:
    times = {"seconds": ours, "peer": peer, "peer_seconds": round(theirs, 2)}
    return {"work": work, **times, "speed_up": round(theirs / ours, 2)}
