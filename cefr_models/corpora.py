"""Public corpora, from LEVELCHAT_DATA or from their publishers at a pinned commit."""

import os
from dataclasses import dataclass
from pathlib import Path

from cefr_models import paths
from cefr_models.errors import LevelchatError

DOWNLOAD_TIMEOUT_SECONDS = 10
# With no network each try may take that long, so a process makes one for a file.
_failures: dict[Path, str] = {}


class MissingCorpus(LevelchatError):
    pass


@dataclass(frozen=True)
class Source:
    folder: str
    repository: str
    commit: str
    subfolder: str = ""


@dataclass(frozen=True)
class Corpus:
    source: Source
    name: str
    sha256: str

    def path(self) -> Path:
        if local := local_folder():
            path = local / self.source.folder / self.name
            if not path.is_file():
                raise MissingCorpus(f"LEVELCHAT_DATA has no file {path}")
            return path
        path = paths.cache("corpora") / self.source.folder / self.name
        if not path.is_file() and path not in _failures:
            self._download(path)
        if not path.is_file():
            raise MissingCorpus(_failures[path])
        return path

    def _download(self, path: Path) -> None:
        import pooch

        source = self.source
        url = (
            f"https://raw.githubusercontent.com/{source.repository}/{source.commit}/"
            f"{source.subfolder}{self.name}"
        )
        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(timeout=DOWNLOAD_TIMEOUT_SECONDS)
        try:
            pooch.retrieve(url, self.sha256, path.name, path.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            cause = "wrong checksum" if isinstance(error, ValueError) else type(error).__name__
            _failures[path] = f"{url} could not be downloaded ({cause})"


def local_folder() -> Path | None:
    named = os.environ.get("LEVELCHAT_DATA")
    return Path(named).expanduser() if named else None


def local_file(name: str) -> Path:
    """For a corpus that its publisher has in another form, and that is never downloaded."""
    local = local_folder()
    if not local or not (local / name).is_file():
        raise MissingCorpus(f"This needs the file {name} in the folder that LEVELCHAT_DATA names")
    return local / name


_CEFRJ = Source(
    "cefrj", "openlanguageprofiles/olp-en-cefrj", "d4e45b75b38f27b30dfc5c44d8c571aec7e7092f"
)
_CEFR_SP = ("yukiar/CEFR-SP", "43738f774475ed7fc5c485137654307df7349021")
_WIKI_AUTO = Source("cefr_sp", *_CEFR_SP, "CEFR-SP/Wiki-Auto/")
_SCORE = Source("evaluation_only/cefr_sp_score", *_CEFR_SP, "CEFR-SP/SCoRE/")
_JFLEG = Source(
    "evaluation_only/jfleg", "keisks/jfleg", "ee06ff806a208aba815ac45313f4e750a48330a5", "dev/"
)
_ONESTOP = Source(
    "onestopenglish",
    "nishkalavallabhi/OneStopEnglishCorpus",
    "37f8db3945cd2f3cc0caafe45674147b224349be",
    "Sentence-Aligned/",
)
_GLASGOW = Source(
    "glasgow_norms",
    "bodowinter/size_sound_symbolism",
    "f87b8d08aead13a106d8e0c351f6714315203a3d",
    "data/",
)
_NGSL = Source(
    "ngsl",
    "lpmi-13/machine_readable_wordlists",
    "972b751ef6bcc9bd71d0fbc4146174fc8bdfd49c",
    "General/NGSL/",
)
_PERSONA_CHAT = Source(
    "persona_chat",
    "google-research-datasets/Synthetic-Persona-Chat",
    "1f367a0f05d388ca96ebbbc9e5752ab19ac76510",
    "data/",
)

CEFRJ_WORDS = Corpus(
    _CEFRJ,
    "cefrj-vocabulary-profile-1.5.csv",
    "b0dd3c635f1c9a4fdf1490c7e5b7c48e8bbe55b652ad0c9860a95f98e10ae498",
)
OCTANOVE_WORDS = Corpus(
    _CEFRJ,
    "octanove-vocabulary-profile-c1c2-1.0.csv",
    "18c33a407f2f89f7b8de9671c6d45fe3ea0bce45e7d2d7dcaab48d73e0f7b380",
)
WIKI_AUTO_TRAIN = Corpus(
    _WIKI_AUTO,
    "CEFR-SP_Wikiauto_train.txt",
    "f431fbeae144844c929ddff594ae7a7ac927469478a9b524738d81e7f2759c48",
)
WIKI_AUTO_DEV = Corpus(
    _WIKI_AUTO,
    "CEFR-SP_Wikiauto_dev.txt",
    "e5aaf45e7cba02ae6785716d12c799c1f73e08942d7e2ee36145fdc4bfb8dcf6",
)
WIKI_AUTO_TEST = Corpus(
    _WIKI_AUTO,
    "CEFR-SP_Wikiauto_test.txt",
    "edefde3a3686e9f6fea9c738fde6628ab8fc26a6b5797f75023a274d76cc278a",
)
ONESTOP_PAIRS = Corpus(
    _ONESTOP, "ADV-ELE.txt", "d2fb973aecb9a39a3e9f588d89ea9412a4ef32fcac7dae24ef7d94ab81812773"
)
GLASGOW_NORMS = Corpus(
    _GLASGOW,
    "glasgow_norms.csv",
    "1f04f1b521e36927a7f77760d813f5d6ac5b6a432dfc6f8b996ab4ba308d01ba",
)
NGSL = Corpus(
    _NGSL, "NGSL.json", "70c1e37fb3feacc95d28aca8c1d7b6fc29960de8572b9912cc4fbbec806809d2"
)
SMALL_TALK = Corpus(
    _PERSONA_CHAT,
    "Synthetic-Persona-Chat_valid.csv",
    "e8128d2b7b0eed8064715cb1d71cdd241a3fa28ddf6fb80ece5c8156c1fd819d",
)

# SCoRE's licence is non-commercial: measure on it, and train nothing that ships on it.
SCORE_TRAIN = Corpus(
    _SCORE,
    "CEFR-SP_SCoRE_train.txt",
    "d98593b16b6ebaec5e7540aa2757d5ccfb733e35f8a2947a2b5e1066da6be0af",
)
SCORE_DEV = Corpus(
    _SCORE,
    "CEFR-SP_SCoRE_dev.txt",
    "693ecb9235eaf0f95f4118722c54d0b0e57f94e94fd962bda3c366a53434f3fe",
)

# Non-commercial too.
JFLEG_SOURCE, *JFLEG_REFERENCES = (
    Corpus(_JFLEG, f"dev.{ending}", sha256)
    for ending, sha256 in (
        ("src", "4a0e8b86d18a1058460ff0a592dac1ba68986d135256efbd27e997ac43f295f8"),
        ("ref0", "adea6287c6e2240b7777e63cd56f8e228e742bbfb42c5152bc0bd2bc91f4e53e"),
        ("ref1", "d40d56ec7468ddab03fdcca97065ab3f9d391d749dbc7097b7c777a19ce4242e"),
        ("ref2", "b070691d633e0c4143d96ba21299ae71cb126086517d2970df47420842067793"),
        ("ref3", "9187fd834693fa77d07957991282d32d61ff84a207c25cbfab318c871bacdbc4"),
    )
)
