"""Finds a model's files: in a folder, in the hub's cache, or by downloading them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub.constants
import huggingface_hub.utils
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from safetensors import SafetensorError

from cefr_models import paths
from cefr_models.errors import LevelchatError
from cefr_models.files import digest

_SETTINGS_FILES = ["*.json", "*.txt", "*.jinja", "*.model"]
_WEIGHTS_FILES = ["*.safetensors", "pytorch_model*.bin"]


def model_folder(name: str, weights: bool = True) -> Path:
    """After one whole download, this needs no network."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    try:
        huggingface_hub.utils.validate_repo_id(name)
    except HFValidationError:
        raise LevelchatError(f"{name!r} is neither a folder nor a model's name") from None
    # The hub's cache does not always tell a whole download from an interrupted one.
    finished = paths.cache("downloads") / name.replace("/", "--")
    if not weights and not finished.is_file():
        finished = finished.with_name(f"{finished.name}--settings")
    if finished.is_file() and (noted := finished.read_text()) and Path(noted).is_dir():
        return Path(noted)
    # What the client raises depends on its transport, and shares no base class.
    try:
        # A download's own first request has no time-out.
        huggingface_hub.model_info(name, timeout=huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:
        with suppress(OSError):
            folder = _download(name, weights, local_files_only=True)
            if not weights or _has_weights(folder):
                return folder
        raise LevelchatError(_why_not_found(name, error)) from error
    try:
        folder = _download(name, weights)
    except Exception as error:
        raise LevelchatError(
            f"The download of {name!r} was interrupted ({_cause(error)}). Start again to finish it."
        ) from error
    finished.write_text(str(folder))
    return folder


def load_pretrained(name: str, folder: Path, kind: str = "AutoModel", **options: Any) -> Any:
    """`kind` names a `transformers` auto class. Weights stay on disk until they are read."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.enable_progress_bars()
    try:
        return getattr(transformers, kind).from_pretrained(folder, **options)
    except (OSError, ValueError, SafetensorError) as error:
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


def _download(name: str, weights: bool, local_files_only: bool = False) -> Path:
    for more in _WEIGHTS_FILES if weights else ["tokenizer*"]:
        snapshot = huggingface_hub.snapshot_download(
            name,
            allow_patterns=[*_SETTINGS_FILES, more],
            ignore_patterns=["*/*"],
            local_files_only=local_files_only,
        )
        folder = Path(snapshot)
        if _has_weights(folder):
            break
    return folder


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(weights)) for weights in _WEIGHTS_FILES)


def _why_not_found(name: str, error: Exception) -> str:
    if isinstance(error, HfHubHTTPError) and error.response.status_code in {401, 403, 404}:
        return f"There is no folder or public model named {name!r}. Check its spelling."
    return f"{name!r} is not downloaded yet, and the hub is out of reach ({_cause(error)})."


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
