"""What Levelchat is timed against."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import torch

from cefr_models.errors import LevelchatError
from cefr_models.networks import kernels
from cefr_models.networks.hardware import Hardware


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return round(median(times), 4)


def peer_dtype(hardware: Hardware) -> torch.dtype:
    """The quicker for `transformers`: a processor that emulates bf16 is far faster in float32."""
    if hardware.device.type != "cpu":
        return hardware.dtype
    return torch.bfloat16 if kernels.native_bfloat16() else torch.float32


@torch.inference_mode()
def generate(model: Any, prompt: list[int], candidates: int, tokens: int) -> list[list[int]]:
    inputs = torch.tensor([prompt], device=model.device)
    return model.generate(
        inputs,
        attention_mask=torch.ones_like(inputs),
        do_sample=True,
        top_k=40,
        num_beams=1,
        num_return_sequences=candidates,
        min_new_tokens=tokens,
        max_new_tokens=tokens,
    ).tolist()


def llama_cpp_seconds(
    program: Path, gguf: Path, prompt: int, candidates: int, tokens: int
) -> float:
    """`program` is llama-batched-bench, which reads the prompt once and does no sampling."""
    sizes = {"-npp": prompt, "-ntg": tokens, "-npl": candidates, "-t": torch.get_num_threads()}
    command = [str(program), "-m", str(gguf), "-c", "2048", "-pps", "-kvu"]
    command += [str(part) for option in sizes.items() for part in option]
    try:
        done = subprocess.run(
            [*command, "--output-format", "jsonl"], capture_output=True, text=True, check=True
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise LevelchatError(f"llama.cpp could not be run: {error}") from error
    return json.loads(done.stdout[done.stdout.rindex("{") :].splitlines()[0])["t"]
