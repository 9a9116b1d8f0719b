"""Where Levelchat keeps what it ships and what it stores."""

import os
from pathlib import Path

SHIPPED = Path(__file__).parent / "data"


def home() -> Path:
    """The folder of the database, the secret key, an imported word list and the caches."""
    import platformdirs  # Here, so that the engine's benchmark needs only torch and transformers.

    named = os.environ.get("LEVELCHAT_HOME")
    folder = Path(named).expanduser() if named else platformdirs.user_data_path("levelchat")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache(name: str) -> Path:
    """A folder of things that can be deleted and are then made again."""
    folder = home() / "cache" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def retrained() -> Path:
    """Where `train` puts its models unless it is told otherwise."""
    return home() / "models"


def trained(name: str) -> Path:
    """A trained model's file: the user's own if they made one, else the shipped one."""
    own = retrained() / name
    return own if own.exists() else SHIPPED / name
