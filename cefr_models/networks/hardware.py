"""Where a network runs, and in what numbers."""

import os
from dataclasses import dataclass

import torch

from cefr_models.errors import LevelchatError
from cefr_models.networks import kernels


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype = torch.float32
    int8: bool = False

    @classmethod
    def choose(cls) -> "Hardware":
        """The quickest at hand, unless LEVELCHAT_DEVICE names one."""
        at_hand = {}
        if torch.cuda.is_available():
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            at_hand["cuda"] = cls(torch.device("cuda"), torch.bfloat16 if native else torch.half)
        if torch.backends.mps.is_available():
            at_hand["mps"] = cls(torch.device("mps"), torch.half)
        at_hand["cpu"] = cls(torch.device("cpu"), int8=kernels.int8_available())
        at_hand["cpu-float"] = PORTABLE
        named = os.environ.get("LEVELCHAT_DEVICE") or next(iter(at_hand))
        if named not in at_hand:
            raise LevelchatError(
                f"LEVELCHAT_DEVICE is {named!r}, but this machine has: {', '.join(at_hand)}"
            )
        return at_hand[named]

    def __str__(self) -> str:
        numbers = "int8" if self.int8 else str(self.dtype).removeprefix("torch.")
        return f"{self.device.type}, {numbers}"


PORTABLE = Hardware(torch.device("cpu"))
