"""Many sockets on one web process, and the waits of a class."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import psutil

from tests.drills.learners import SYNC_SECONDS, Page, percentiles


def load(server, sockets, active, seconds, think_seconds):
    """The pages that do not talk send `sync`, as real ones do."""
    with ThreadPoolExecutor(8) as pool:
        pages = list(pool.map(lambda seed: Page(server, seed).new_chat(), range(sockets)))
    talking, quiet = pages[:active], pages[active:]
    process, started = psutil.Process(server.process.pid), time.monotonic()
    process.cpu_percent()

    def is_over():
        return time.monotonic() > started + seconds

    with ThreadPoolExecutor(active) as pool:
        talks = [pool.submit(page.talk, is_over, think_seconds) for page in talking]
        for number, page in enumerate(cycle(quiet)):
            time.sleep(max(started + number * SYNC_SECONDS / len(quiet) - time.monotonic(), 0))
            if is_over():
                break
            page.sync()
        for talk in talks:
            talk.result()
    acks = [time for page in talking for time in page.ack_seconds]
    return {
        "turns": len(acks),
        "turns_a_second": round(len(acks) / (time.monotonic() - started), 2),
        "ack_ms": percentiles(acks, 1000),
        "reply_seconds": percentiles([time for page in talking for time in page.reply_seconds]),
        "failed": sum(page.retries for page in pages),
        "web_core_percent": process.cpu_percent(),
        "web_mb": process.memory_info().rss // 10**6,
    }
