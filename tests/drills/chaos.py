"""Kills each part in turn while learners are in mid-turn, and then counts the replies."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from chatbot.benchmark.client import wait_for
from tests.drills.learners import Page, percentiles

_REPLIES_TO_EACH = """
    SELECT asked.client_id, count(reply.id), bool_and(reply.text = 'You said: ' || asked.text)
    FROM conversations_message asked LEFT JOIN conversations_message reply
      ON (reply.conversation_id, reply.turn, reply.role)
       = (asked.conversation_id, asked.turn, 'assistant')
    WHERE asked.role = 'user' GROUP BY asked.id"""
_BEGUN_LATELY = """
    SELECT worker FROM conversations_conversation WHERE tries > 0 AND queued_at > to_timestamp(%s)
"""


def chaos(cluster, kills, learners):
    (cluster.home / "reply-seconds").write_text("0.5")
    workers, web = [cluster.worker(), cluster.worker()], cluster.web()
    pages = [Page(web, seed).new_chat() for seed in range(learners)]
    over, done = threading.Event(), Counter()

    def restart(process):
        process.kill()
        process.start()

    def restart_worker(name):
        restart(next(worker for worker in workers if name in worker.log))

    blows = {
        "worker": restart_worker,
        "web": lambda _: restart(web),
        "redis": lambda _: restart(cluster.redis),
        "postgres": lambda _: cluster.postgres.restart(),
    }
    with ThreadPoolExecutor(learners) as pool:
        talks = [pool.submit(page.talk, over.is_set, 0.1) for page in pages]
        try:
            for number in range(kills):
                part = list(blows)[number % len(blows)]
                blows[part](_worker_in_mid_turn(cluster))
                done[part] += 1
        finally:
            over.set()
        for talk in talks:
            talk.result()
    stored = cluster.rows(_REPLIES_TO_EACH)
    right = Counter(key for key, count, fits in stored if count == 1 and fits)
    acknowledged = [key for page in pages for key in page.acknowledged]
    return {
        "kills": dict(done),
        "acknowledged": len(acknowledged),
        "stored": len(stored),
        "with_exactly_one_reply": sum(right[key] == 1 for key in acknowledged),
        "needed_the_retry_button": sum(page.retries for page in pages),
        "reply_seconds": percentiles([time for page in pages for time in page.reply_seconds]),
    }


def _worker_in_mid_turn(cluster):
    """On a turn that was sent after the last blow, so each finds the whole system working."""
    since = time.time()
    return wait_for(lambda: time.sleep(0.1) or cluster.rows(_BEGUN_LATELY, since), 90)[0][0]
