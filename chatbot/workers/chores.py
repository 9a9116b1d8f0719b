"""Running work on threads that nobody waits for."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import close_old_connections

from chatbot.logs import without_text

logger = logging.getLogger(__name__)


def guarded(work: Callable[..., object], *arguments: Any) -> None:
    try:
        work(*arguments)
    except Exception as error:
        logger.error("%s.%s failed: %s", work.__module__, work.__name__, without_text(error))
    finally:
        close_old_connections()


def repeat(work: Callable[[], object], seconds: float) -> None:
    """Now, and then with that pause, for as long as the process lives."""

    def loop() -> None:
        while True:
            guarded(work)
            time.sleep(seconds)

    threading.Thread(target=loop, name=work.__name__, daemon=True).start()
