"""WordNet, from LEVELCHAT_DATA or downloaded on first use."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import nltk

from cefr_models import corpora, paths

WORDNET_HINT = "Connect to the internet and start again, or put nltk_data in LEVELCHAT_DATA."


@cache
def wordnet() -> Any:
    nltk.data.path.insert(0, str(wordnet_folder().resolve()))
    return nltk.corpus.wordnet


def wordnet_folder() -> Path:
    local = corpora.local_folder()
    folder = local / "nltk_data" if local else paths.cache("nltk_data")
    if not (folder / "corpora" / "wordnet.zip").exists() and (local or not _download(folder)):
        raise corpora.MissingCorpus(f"WordNet is not in {folder}, and was not downloaded")
    return folder


@cache
def _download(folder: Path) -> bool:
    """Tried once, since with no network it takes until a time-out."""
    nltk.downloader.NETWORK_TIMEOUT = corpora.DOWNLOAD_TIMEOUT_SECONDS
    return nltk.download("wordnet", str(folder), quiet=True, print_error_to=io.StringIO())


def missing_wordnet() -> str | None:
    """Why there is no WordNet, if there is none."""
    try:
        wordnet_folder()
    except corpora.MissingCorpus as error:
        return f"Word cards have no meanings: {error}."
    return None
