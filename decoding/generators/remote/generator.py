"""A generator that gives only finished candidates, and takes a bias if its tokens are known."""

from cefr_models.networks.hub import load_pretrained, model_folder
from decoding.generators.remote.dialect import dialect_of
from decoding.generators.remote.drafter import RemoteDrafter
from decoding.generators.remote.server import Server
from decoding.generators.remote.settings import RemoteSettings
from decoding.generators.source import Drafter, Source
from decoding.generators.tokens import Tokens
from decoding.worker import Worker

# The model's own may be unknown, so: anything like <|im_end|>, <end_of_turn> or [/INST].
_MARKERS = (r"<[^\s\d<]", r"\[[^\s\[\]]+\]")
_BYTES_A_TOKEN = 3


class RemoteGenerator(Source):
    def __init__(self, name: str, settings: RemoteSettings) -> None:
        """Waits for the network."""
        known = _tokens_of(settings.tokenizer) if settings.tokenizer else None
        super().__init__(name, [*_MARKERS, *(known.marker_patterns if known else ())])
        self._server = Server(settings, name)
        self._dialect = dialect_of(self._server, known)
        self._tokens = known if self._dialect.bias else None

    @property
    def tokens(self) -> Tokens | None:
        return self._tokens

    def drafter(self, worker: Worker) -> Drafter:
        return RemoteDrafter(self, self._server, self._dialect, worker)

    def length(self, text: str) -> int:
        return len(text.encode(errors="replace")) // _BYTES_A_TOKEN + 1


def _tokens_of(name: str) -> Tokens:
    tokenizer = load_pretrained(name, model_folder(name, weights=False), "AutoTokenizer")
    return Tokens(tokenizer, len(tokenizer))
