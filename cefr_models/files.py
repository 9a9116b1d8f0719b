"""Reading users' text, and writing files so that nobody ever sees half of one."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from cefr_models.errors import LevelchatError


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    # Left to choose among all encodings, the library misreads short Windows files.
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    best = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=1).best()
    if best is None:
        raise LevelchatError(f"{name} is not text in {' or '.join(encodings)}")
    return str(best)


def digest(files: Iterable[Path]) -> str:
    whole = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder) / path.name
        yield partial
        partial.replace(path)
