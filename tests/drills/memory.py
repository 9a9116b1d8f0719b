"""The memory of the process that replies, over many turns, in chats of 25."""

from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.drills.learners import Page

_LEARNERS = 8
_TURNS_A_CHAT = 25


def memory(server, worker, turns):
    pages = [Page(server, seed) for seed in range(_LEARNERS)]
    process = psutil.Process(worker.process.pid)
    each_round, megabytes = _LEARNERS * _TURNS_A_CHAT, {}

    def chat(page):
        page.new_chat()
        for _ in range(_TURNS_A_CHAT):
            page.say()

    with ThreadPoolExecutor(_LEARNERS) as pool:
        for done in range(each_round, turns + 1, each_round):
            list(pool.map(chat, pages))
            megabytes[done] = process.memory_info().rss // 10**6
    return {"megabytes_after_turns": megabytes, "failed": sum(page.retries for page in pages)}
