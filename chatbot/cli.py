"""The entry point of manage.py and of the `levelchat` script."""

import os
import sys

from django.core.management import execute_from_command_line

from cefr_models.errors import LevelchatError
from chatbot.logs import OUTAGES, without_text


def main() -> None:
    # Not setdefault: a value left over from another Django project must not win.
    os.environ["DJANGO_SETTINGS_MODULE"] = "chatbot.settings"
    program, *arguments = sys.argv
    if not arguments or arguments[0].startswith(("--port", "--host", "--lan")):
        arguments.insert(0, "serve")
    try:
        execute_from_command_line([program, *arguments])
    except LevelchatError as error:
        sys.exit(str(error))
    except OUTAGES as error:
        sys.exit(f"Cannot use the database or Redis: {without_text(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
