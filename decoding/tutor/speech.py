"""Speech to text with Whisper. Nothing is written to disk or kept."""

import io
import os
import wave
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from cefr_models.errors import LevelchatError
from cefr_models.networks.hardware import Hardware
from cefr_models.networks.hub import load_pretrained, model_folder
from decoding.worker import Worker

DEFAULT_SPEECH_MODEL = "openai/whisper-base"
SAMPLE_RATE = 16_000
MAX_SECONDS = 30
# With room for a header.
MAX_RECORDING_BYTES = 2 * SAMPLE_RATE * MAX_SECONDS + 1024
_FRAME_SAMPLES = 480
_FEWEST_LOUD_FRAMES = 4
_QUIETEST_SPEECH = 0.003
_MOST_TOKENS = 160
# What Whisper writes for a knock or a breath.
_HEARD_IN_NOISE = "you"


def samples_of(recording: bytes) -> np.ndarray:
    """From -1 to 1."""
    try:
        with wave.open(io.BytesIO(recording)) as file:
            shape = file.getframerate(), file.getnchannels(), file.getsampwidth()
            frames = file.readframes(SAMPLE_RATE * MAX_SECONDS + 1)
    except (wave.Error, EOFError, RuntimeError):
        raise LevelchatError("The recording is not an uncompressed WAV file") from None
    if shape != (SAMPLE_RATE, 1, 2):
        raise LevelchatError("A recording must be 16 kHz, mono and 16-bit")
    if len(frames) // 2 > SAMPLE_RATE * MAX_SECONDS:
        raise LevelchatError(f"A recording may last {MAX_SECONDS} seconds at most")
    return np.frombuffer(frames, "<i2", len(frames) // 2).astype(np.float32) / 2**15


def has_speech(samples: np.ndarray) -> bool:
    """Whisper makes up words for silence and hum, which lack the rise and fall of speech."""
    frames = samples[: len(samples) - len(samples) % _FRAME_SAMPLES].reshape(-1, _FRAME_SAMPLES)
    if not len(frames):
        return False
    loudness = frames.std(1)
    least = max(_QUIETEST_SPEECH, 2 * float(np.percentile(loudness, 10)))
    return int((loudness > least).sum()) >= _FEWEST_LOUD_FRAMES


class Whisper:
    """Runs on the worker a layer or a token at a time, so that a reply can always cut in."""

    def __init__(self, worker: Worker) -> None:
        name = os.environ.get("LEVELCHAT_SPEECH_MODEL") or DEFAULT_SPEECH_MODEL
        folder = model_folder(name)
        if load_pretrained(name, folder, "AutoConfig").model_type != "whisper":
            raise LevelchatError(f"LEVELCHAT_SPEECH_MODEL is {name!r}, which is not Whisper")
        self._worker = worker
        self._processor = load_pretrained(name, folder, "AutoProcessor")
        model = load_pretrained(name, folder, "AutoModelForSpeechSeq2Seq", dtype=torch.float32)
        self._model = self._on_worker(model.to, Hardware.choose().device)
        encoder = model.get_encoder()
        parts = (encoder.conv1, encoder.conv2, *encoder.layers, model.get_decoder(), model.proj_out)
        for part in parts:
            part.forward = partial(self._on_worker, part.forward)

    @torch.inference_mode()
    def transcribe(self, samples: np.ndarray) -> str:
        model = self._model
        heard = self._on_worker(
            self._processor, samples, sampling_rate=SAMPLE_RATE, return_tensors="pt"
        )
        multilingual = getattr(model.generation_config, "is_multilingual", False)
        tokens = model.generate(
            heard.input_features.to(model.device),
            max_new_tokens=_MOST_TOKENS,
            **({"language": "en", "task": "transcribe"} if multilingual else {}),
        )
        text = " ".join(self._processor.decode(tokens[0], skip_special_tokens=True).split())
        return "" if text == _HEARD_IN_NOISE else text

    def _on_worker(self, run: Callable[..., Any], *args: Any, **options: Any) -> Any:
        return self._worker.call(partial(run, *args, **options), background=True)
