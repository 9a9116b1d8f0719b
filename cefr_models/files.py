"""Reading users' text, and writing files so that nobody ever sees half of one."""

import codecs
import hashlib
import math
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from cefr_models.errors import LevelchatError


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    # Left to choose among all encodings, the library misreads short Windows files.
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    # In turn, or it would take a short line of UTF-8, such as "£5", for Windows-1252.
    for tried in encodings:
        best = charset_normalizer.from_bytes(
            content, cp_isolation=[tried], threshold=math.inf
        ).best()
        if best is not None:
            return str(best)
    raise LevelchatError(f"{name} is not text in {' or '.join(encodings)}")


def streamed_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str]:
    """Each line as soon as it comes, unless the encoding's lines can't be found as bytes."""
    for number, line in enumerate(stream):
        if not number and (encoding or line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))):
            line += stream.read()
        yield from re.split(r"\r\n?|\n", re.sub(r"\r?\n\Z", "", decoded(line, name, encoding)))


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
