"""Levels for a generator's sub-tokens, from the levelled texts that they appear in."""

import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from cefr_models import paths
from cefr_models.files import replacing
from cefr_models.levels import Level
from cefr_models.text import words

TEXT_LEVELS_FILE = "text_levels.json.gz"


def write_text_levels(texts: Iterable[tuple[str, float]], folder: Path) -> int:
    """Stores, for each word, the mean level of the texts it is in and their number."""
    seen = defaultdict(list)
    for text, level in texts:
        for word in {word.text for word in words(text)}:
            seen[word].append(level)
    table = {word: [round(float(np.mean(found)), 2), len(found)] for word, found in seen.items()}
    with replacing(folder / TEXT_LEVELS_FILE) as partial:
        partial.write_bytes(gzip.compress(json.dumps(table, sort_keys=True).encode(), mtime=0))
    return len(table)


def subtoken_levels(tokenizer: Any) -> np.ndarray:
    """A level for each token id. An unseen token is C2, and one with no letter is free."""
    table = paths.trained(TEXT_LEVELS_FILE).read_bytes()
    digest = hashlib.sha256(table + tokenizer.backend_tokenizer.to_str().encode())
    cached = paths.cache("subtoken_levels") / f"{digest.hexdigest()[:16]}.npy"
    if not cached.exists():
        with replacing(cached) as partial:
            np.save(partial, _compute(tokenizer, json.loads(gzip.decompress(table))))
    return np.load(cached)


def _compute(tokenizer: Any, table: dict[str, list[float]]) -> np.ndarray:
    totals, counts = np.zeros((2, len(tokenizer)))
    for space in ("", " "):
        encoded = tokenizer([space + word for word in table], add_special_tokens=False)
        for tokens, (level, count) in zip(encoded["input_ids"], table.values(), strict=True):
            totals[tokens] += level * count
            counts[tokens] += count
    levels = np.divide(totals, counts, out=np.full_like(totals, Level.C2), where=counts > 0)
    pieces = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
    levels[[not any(map(str.isalpha, piece)) for piece in pieces]] = Level.A1
    levels[tokenizer.all_special_ids] = Level.A1
    return levels.astype(np.float32)
