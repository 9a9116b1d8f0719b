"""Corrections: on learners' essays, on typical mistakes, and on English that is right."""

import json
import random
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from breame.spelling import get_british_spelling
from gleu import aggreg, corpus_main, count, util
from tqdm import tqdm

from cefr_models import corpora
from cefr_models.files import replacing
from cefr_models.mistakes.edits import Correction
from decoding.evaluation import examples
from decoding.scheduler import MAX_RUNNING
from decoding.tutor.tutor import Tutor

_TATOEBA_SENTENCES = 1000
_BRITISH_EVERY = 10
_LONGEST_NGRAM = 4
_GLEU_DRAWS = 500

# A text, and its right versions.
Row = tuple[str, Sequence[str]]


@dataclass(frozen=True)
class CorrectionTest:
    name: str
    rows: list[Row]
    measure: Callable[[list[Row], list[Correction]], dict[str, Any]]


def correction_tests(most: int | None, tuning: bool) -> list[CorrectionTest]:
    """`most` takes a seeded sample of each set."""
    mistakes = _sample([(m.text, m.fixes) for m in examples.mistakes(tuning)], most)
    one_error = CorrectionTest("one_error", mistakes, _put_right)
    if tuning:
        tempting = [(text, [text]) for text in _sample(examples.tempting_sentences(), most)]
        return [one_error, CorrectionTest("tempting", [*tempting], _touched)]
    return [
        one_error,
        CorrectionTest("tatoeba", _tatoeba(most or _TATOEBA_SENTENCES), _touched),
        CorrectionTest("jfleg_dev", _sample(_jfleg(), most), _fluency),
    ]


def measure_corrections(tutor: Tutor, test: CorrectionTest, folder: Path) -> dict[str, Any]:
    """Leaves the corrections in the folder, to be read."""
    with ThreadPoolExecutor(MAX_RUNNING) as pool:
        made = pool.map(tutor.correct, [text for text, _ in test.rows])
        corrections = list(tqdm(made, test.name, len(test.rows), leave=False))
    with replacing(folder / f"corrections_{test.name}.jsonl") as partial:
        partial.write_text("".join(json.dumps(asdict(found)) + "\n" for found in corrections))
    return {"count": len(corrections), **test.measure(test.rows, corrections)}


def gleu(rows: Sequence[Row], outputs: Sequence[str]) -> float:
    """Napoles et al.'s measure, from 0 to 100, with their seeded draws of references."""
    count.set_tokenization("word")
    sources, references = zip(*rows, strict=True)
    matches = aggreg.make_drn_accum(_LONGEST_NGRAM, sources, references, outputs)
    lengths = count.make_dx_xlen(references), count.make_dx_xlen([outputs])[0]
    draws = util.make_id_rindex(_GLEU_DRAWS, len(rows), len(references[0]), True)
    return round(100 * fmean(corpus_main.drn_accum_to_gleu(matches, d, *lengths) for d in draws), 2)


def _fluency(rows: list[Row], corrections: list[Correction]) -> dict[str, Any]:
    return {
        "gleu": gleu(rows, [found.corrected for found in corrections]),
        "unchanged_gleu": gleu(rows, [text for text, _ in rows]),
    }


def _put_right(rows: list[Row], corrections: list[Correction]) -> dict[str, Any]:
    right = [c.corrected in fixes for (_, fixes), c in zip(rows, corrections, strict=True)]
    missed = fmean(not found.edits for found in corrections)
    return {
        "put_right": round(fmean(right), 3),
        "missed": round(missed, 3),
        "changed_otherwise": round(1 - fmean(right) - missed, 3),
    }


def _touched(rows: list[Row], corrections: list[Correction]) -> dict[str, Any]:
    return {"touched": round(fmean(bool(found.edits) for found in corrections), 3)}


def _jfleg() -> list[Row]:
    files = (corpora.JFLEG_SOURCE, *corpora.JFLEG_REFERENCES)
    columns = [file.path().read_text("utf-8").splitlines() for file in files]
    return [(source.strip(), references) for source, *references in zip(*columns, strict=True)]


def _tatoeba(size: int) -> list[Row]:
    """Few of its sentences have a British spelling, so a tenth of the sample is given one."""
    lines = corpora.local_file("tatoeba/sentences.txt").read_text("utf-8").splitlines()
    # Some lines go on, after a tab, in French.
    sentences = [line.partition("\t")[0] for line in lines]
    respelt = [british for text in sentences if (british := _in_british(text)) != text]
    chosen = _sample(respelt, size // _BRITISH_EVERY)
    return [(text, [text]) for text in chosen + _sample(sentences, size - len(chosen))]


def _in_british(text: str) -> str:
    """Only by endings that differ whatever the word means, unlike those of "check" and "tire"."""
    pattern = (
        r"\b[a-z]+(?:or(?:ite|ful|hood)?|iz(?:e|ed|ing|ation)|[nae]ter|eled|eling)s?\b(?<!meter)"
    )
    return re.sub(pattern, lambda match: get_british_spelling(match[0]), text)


def _sample(rows: list[Any], most: int | None) -> list[Any]:
    return rows if most is None or most >= len(rows) else random.Random(0).sample(rows, most)
