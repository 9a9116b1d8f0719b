"""A recording as it arrives, in memory."""

from base64 import b64encode

from chatbot.conversations.refusals import Refusal

# As in `decoding.tutor.speech`, which imports torch.
SAMPLE_RATE = 16_000
MAX_SECONDS = 30
MAX_BYTES = 2 * SAMPLE_RATE * MAX_SECONDS + 1024


class Recording:
    def __init__(self) -> None:
        self._so_far = b""

    def add(self, at: int, piece: bytes) -> None:
        """A piece at 0 begins a new recording."""
        so_far, self._so_far = self._so_far if at else b"", b""
        if at != len(so_far):
            raise Refusal("malformed")
        if at + len(piece) > MAX_BYTES:
            raise Refusal("recording_too_long")
        self._so_far = so_far + piece

    def take(self) -> str:
        whole, self._so_far = self._so_far, b""
        return b64encode(whole).decode()
