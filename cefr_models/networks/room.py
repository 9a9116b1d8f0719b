"""Whether a model fits in memory, asked before the kernel answers by killing the process."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
import torch

from cefr_models.errors import LevelchatError
from cefr_models.networks.hardware import Hardware

# The scorer, the safety checks, the word tables and a turn's working memory.
_BESIDE_THE_MODEL = 700 * 10**6
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller: a limit's file, and the line of memory.stat that counts what can't be given back.
_LIMITS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def ensure_room(name: str, parameters: int, hardware: Hardware) -> None:
    needed = parameters * (1 if hardware.int8 else hardware.dtype.itemsize) + _BESIDE_THE_MODEL
    on_card = hardware.device.type == "cuda"
    free = torch.cuda.mem_get_info()[0] if on_card else free_memory()
    if needed > free:
        raise LevelchatError(
            f"{name} needs about {needed / 10**9:.1f} GB of {'GPU ' * on_card}memory, and "
            f"{free / 10**9:.1f} GB is free. Free some, or name a smaller model in LEVELCHAT_MODEL."
        )


def total_memory() -> int:
    return min([psutil.virtual_memory().total, *(limit for limit, _ in _container_limits())])


def free_memory() -> int:
    if sys.platform != "linux":
        # Other systems make room by compressing and paging, however little they call free.
        return total_memory()
    machine = psutil.virtual_memory().available + psutil.swap_memory().free
    return min([machine, *(max(limit - used, 0) for limit, used in _container_limits())])


def _container_limits() -> Iterator[tuple[int, int]]:
    """The limit and the use of this process's control group, and of each one around it."""
    listed = _OWN_GROUPS.read_text() if _OWN_GROUPS.exists() else ""
    for controller, path in re.findall(r"^\d+:(memory|):/(.*)$", listed, re.MULTILINE):
        limit_file, counter = _LIMITS[controller]
        for group in (Path(path), *Path(path).parents):
            folder = _GROUPS / controller / group
            try:
                limit = int((folder / limit_file).read_text())
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            except (OSError, ValueError):
                continue  # Out of the container's sight, or "max".
            yield limit, int(counts.get(counter, 0))
