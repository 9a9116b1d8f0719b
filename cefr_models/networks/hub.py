"""Finds a model's files: in a folder, in the hub's cache, or by downloading them."""

from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError

from cefr_models import paths
from cefr_models.errors import LevelchatError
from cefr_models.files import digest

_SETTINGS_FILES = ["*.json", "*.txt", "*.jinja", "*.model"]


def model_folder(name: str, weights: bool = True) -> Path:
    """After one whole download, this needs no network."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    try:
        # The hub's cache does not tell a whole download from an interrupted one.
        finished = paths.cache("downloads") / name.replace("/", "--")
        if not weights and not finished.is_file():
            finished = finished.with_name(f"{finished.name}--settings")
        if finished.is_file() and Path(finished.read_text()).is_dir():
            return Path(finished.read_text())
        folder = _download(
            name, [*_SETTINGS_FILES, "*.safetensors"] if weights else _SETTINGS_FILES
        )
        if weights and not any(folder.glob("*.safetensors")):
            folder = _download(name, [*_SETTINGS_FILES, "pytorch_model*.bin"])
        finished.write_text(str(folder))
        return folder
    except HFValidationError:
        raise LevelchatError(f"{name!r} is neither a folder nor a model's name") from None
    except (HfHubHTTPError, LocalEntryNotFoundError, OSError) as error:
        cause = _cause(error)
        raise LevelchatError(f"The model {name!r} could not be downloaded: {cause}") from error


def load_pretrained(name: str, folder: Path, kind: str = "AutoModel", **options: Any) -> Any:
    """`kind` names a `transformers` auto class. Weights stay on disk until they are read."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.enable_progress_bars()
    try:
        return getattr(transformers, kind).from_pretrained(folder, **options)
    except (OSError, ValueError) as error:
        raise LevelchatError(f"The model {name!r} could not be loaded: {_cause(error)}") from error


def fingerprint(folder: Path) -> str:
    """Changes when a model's files do, without reading them."""
    files = sorted(path.resolve() for path in folder.iterdir() if path.is_file())
    return " ".join(f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files)


def revision(name: str) -> str:
    """A hub model's commit, or a digest of a folder's files."""
    folder = model_folder(name)
    if folder.parent.name == "snapshots":
        return folder.name
    return digest(sorted(path for path in folder.iterdir() if path.is_file()))


def _download(name: str, patterns: list[str]) -> Path:
    return Path(
        huggingface_hub.snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"])
    )


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
