import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REAL_CORPORA = os.environ.get("LEVELCHAT_DATA") and Path(os.environ["LEVELCHAT_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """One home, so that weights are converted once. Its only corpus is a small word list."""
    home = tmp_path_factory.mktemp("shared-home")
    corpora = tmp_path_factory.mktemp("corpora")
    (corpora / "cefrj").mkdir()
    for name in ("cefrj-vocabulary-profile-1.5.csv", "octanove-vocabulary-profile-c1c2-1.0.csv"):
        (corpora / "cefrj" / name).write_bytes((Path(__file__).parent / "words.csv").read_bytes())
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LEVELCHAT_")]:
            patch.delenv(name)
        patch.setenv("LEVELCHAT_HOME", str(home))
        patch.setenv("LEVELCHAT_DATA", str(corpora))
        patch.setenv("LEVELCHAT_MODEL", SMALL_MODEL)
        yield home


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELCHAT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def real_corpora(monkeypatch):
    if not REAL_CORPORA:
        pytest.skip("LEVELCHAT_DATA is not set")
    monkeypatch.setenv("LEVELCHAT_DATA", str(REAL_CORPORA))


@pytest.fixture(scope="session")
def vocabulary(shared_home):
    from cefr_models.vocabulary import Vocabulary

    return Vocabulary.load()


@pytest.fixture(scope="session")
def bot(shared_home):
    from decoding.bot import Bot

    bot = Bot.load()
    yield bot
    bot.close()


@pytest.fixture(scope="session")
def blenderbot_folder(tmp_path_factory):
    from tests.blenderbot import save_tiny_blenderbot

    return save_tiny_blenderbot(tmp_path_factory.mktemp("blenderbot"))
