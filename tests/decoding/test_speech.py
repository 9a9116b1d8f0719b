import io
import subprocess
import wave

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile
from scipy.signal import resample_poly

from cefr_models.errors import LevelchatError
from cefr_models.text import spellings
from decoding.tutor.speech import SAMPLE_RATE, samples_of
from decoding.tutor.tutor import Tutor


def recording(samples, rate=SAMPLE_RATE, channels=1):
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(np.clip(samples, -32768, 32767).astype("<i2").tobytes())
    return content.getvalue()


def test_speech_is_transcribed_in_short_tasks_behind_replies(bot, tmp_path, monkeypatch):
    text = "I would like to play football with my friends."
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", tmp_path / "s.wav", text])
    rate, samples = wavfile.read(tmp_path / "s.wav")
    monkeypatch.setenv("LEVELCHAT_SPEECH_MODEL", "openai/whisper-tiny")
    submit, priorities = bot.worker.submit, []

    def noted(task, background=False):
        priorities.append(background)
        return submit(task, background)

    monkeypatch.setattr(bot.worker, "submit", noted)
    heard = Tutor(bot).transcribe(recording(resample_poly(samples * 1.0, SAMPLE_RATE, rate)))
    assert spellings(heard) == spellings(text)
    assert all(priorities)
    assert len(priorities) > len(text.split())


@pytest.mark.parametrize(
    "samples", [[], np.zeros(30 * SAMPLE_RATE), np.random.default_rng(0).normal(0, 900, 48000)]
)
def test_silence_and_hiss_give_no_text(bot, samples):
    assert Tutor(bot).transcribe(recording(samples)) == ""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (recording(np.zeros(31 * SAMPLE_RATE)), "30 seconds"),
        (recording(np.zeros(100), rate=44100), "16 kHz"),
        (recording(np.zeros(100), channels=2), "mono"),
        (b"OggS" * 20, "not an uncompressed WAV"),
        (b"", "not an uncompressed WAV"),
    ],
    ids=range(5),
)
def test_a_wrong_recording_is_refused_with_the_cause(content, cause):
    with pytest.raises(LevelchatError, match=cause):
        samples_of(content)


@given(st.integers(0, 60), st.binary(max_size=6), st.integers(0, 244))
def test_a_damaged_recording_is_read_or_refused(place, noise, length):
    whole = recording(np.ones(100))
    try:
        samples = samples_of((whole[:place] + noise + whole[place + len(noise) :])[:length])
    except LevelchatError:
        return
    assert len(samples) <= 100
