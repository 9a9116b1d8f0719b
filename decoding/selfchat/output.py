"""A run's file. It is only ever added to, a whole batch at a time."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cefr_models.errors import LevelchatError

_LINE_START = b'{"id"'


class Output:
    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        """Raises unless all that the file holds came from these settings."""
        self._path = path
        self._settings = json.loads(json.dumps(settings))
        content = path.read_bytes() if path.exists() else b""
        *lines, last = content.split(b"\n")
        self._whole_bytes = len(content)
        self._missing_newline = b""
        if _is_torn(last):
            self._whole_bytes -= len(last)
        else:
            lines.append(last)
            self._missing_newline = b"\n"
        self.ids = {self._id_of(line, n) for n, line in enumerate(lines, 1) if line.strip()}

    def add(self, dialogues: Sequence[dict[str, Any]]) -> None:
        new = [found for found in dialogues if found["id"] not in self.ids]
        lines = "".join(json.dumps(found | {"settings": self._settings}) + "\n" for found in new)
        with self._path.open("ab") as file:
            file.truncate(self._whole_bytes)
            self._whole_bytes += file.write(self._missing_newline + lines.encode())
            file.flush()
            os.fsync(file.fileno())
        self._missing_newline = b""
        self.ids.update(found["id"] for found in new)

    def _id_of(self, line: bytes, number: int) -> str:
        try:
            found = json.loads(line)
            name, theirs = str(found["id"]), dict(found["settings"])
        except (ValueError, TypeError, KeyError):
            raise LevelchatError(
                f"Line {number} of {self._path} is not a self-chat. The file is left as it is: "
                "use another --out"
            ) from None
        differences = [
            f"{key} was {json.dumps(theirs.get(key))}, not {json.dumps(ours)}"
            for key, ours in self._settings.items()
            if theirs.get(key) != ours
        ]
        if differences:
            raise LevelchatError(
                f"{self._path} is from other settings ({'; '.join(differences)}). "
                "It is left as it is: use another --out"
            )
        return name


@contextmanager
def opened(path: Path, settings: dict[str, Any]) -> Iterator[Output]:
    """Keeps other runs out. The system lifts the lock if this process is killed."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path.resolve()}.lock", blocking=False):
            yield Output(path, settings)
    except Timeout:
        raise LevelchatError(f"Another run is writing {path}") from None
    except OSError as error:
        raise LevelchatError(f"{error.filename or path}: {error.strerror or error}") from None


def _is_torn(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return _LINE_START.startswith(line[: len(_LINE_START)])
    return False
