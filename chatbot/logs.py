import traceback

from cefr_models.errors import LevelchatError


def without_text(error: Exception) -> str:
    """Describes an error for the log. A library's message may quote what the learner wrote."""
    if isinstance(error, LevelchatError):
        return str(error)
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"
