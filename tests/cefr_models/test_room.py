import sys

import pytest

from cefr_models.errors import LevelchatError
from cefr_models.networks import room
from cefr_models.networks.hardware import PORTABLE
from decoding.generators.loading import load_generator
from tests.conftest import SMALL_MODEL

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Containers' limits are Linux's")

VERSION_2 = {
    "own": "0::/pod/app\n",
    "pod/memory.max": "900000000\n",
    "pod/memory.stat": "anon 300000000\nfile 500000000\n",
    "pod/app/memory.max": "max\n",
}
VERSION_1 = {
    "own": "5:cpu:/\n4:memory:/docker/unseen\n0::/\n",
    "memory/memory.limit_in_bytes": "900000000\n",
    "memory/memory.stat": "total_cache 500000000\ntotal_rss 300000000\n",
}


@pytest.fixture(params=[VERSION_1, VERSION_2], ids=["cgroup-v1", "cgroup-v2"])
def container(request, tmp_path, monkeypatch):
    for name, text in request.param.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(room, "_GROUPS", tmp_path)
    monkeypatch.setattr(room, "_OWN_GROUPS", tmp_path / "own")


def test_a_model_past_a_containers_limit_gives_one_line_and_cached_files_do_not_count(container):
    assert room.total_memory() == 900_000_000
    with pytest.raises(LevelchatError, match=r"^.* needs about 1.2 GB of memory, and 0.6 GB .*$"):
        load_generator(SMALL_MODEL, PORTABLE)


def test_a_model_past_the_machines_memory_is_refused():
    with pytest.raises(LevelchatError, match="smaller model"):
        room.ensure_room("giant", 10**13, PORTABLE)
