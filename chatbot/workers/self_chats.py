"""`selfchat --workers`: the dialogues are led from here, and each message is a worker's job."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from time import perf_counter
from typing import Any

from cefr_models.errors import LevelchatError
from chatbot.workers import broker
from chatbot.workers.crew import crew
from decoding.selfchat.design import Case, Design
from decoding.selfchat.output import opened
from decoding.selfchat.run import dialogue, progress_bar, settings_of_design, summary
from decoding.turns import Reply, Turn


def run_on_workers(design: Design, path: Path) -> dict[str, float]:
    cases, stopped = design.cases(), threading.Event()
    about = broker.call("self_chat_setup", {"strategies": list({c.strategy for c in cases})})

    def lead(case: Case) -> dict[str, Any]:
        sides: set[str] = set()

        def reply(turn: Turn) -> Reply:
            sides.add(str(turn.conversation))
            while not stopped.is_set():
                # Learners may keep the workers busy for a whole lesson.
                with suppress(broker.Unanswered):
                    return Reply(**broker.call("self_chat", {"turn": asdict(turn)}, case.id))
            raise LevelchatError("The run has been stopped")

        made = dialogue(reply, case, design, about["sampling"][case.strategy], bar.update)
        crew().forget(list(sides))
        return made

    with opened(path, settings_of_design(design) | about["setup"] | {"workers": True}) as output:
        missing, started = [case for case in cases if case.id not in output.ids], perf_counter()
        pool = ThreadPoolExecutor(design.batch)
        try:
            with progress_bar(design, len(missing)) as bar:
                for made in as_completed([pool.submit(lead, case) for case in missing]):
                    output.add([made.result()])
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)
    return summary(design, missing, perf_counter() - started)
