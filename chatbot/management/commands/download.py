from contextlib import closing
from typing import Any

from cefr_models.errors import LevelchatError
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "Download all that the app may need, so that it works with no network."

    def handle(self, *args: str, **options: Any) -> None:
        from cefr_models.word_lists import missing_word_list
        from cefr_models.wordnet import missing_wordnet
        from decoding.bot import Bot
        from decoding.tutor.kit import HelpKit

        with closing(Bot.load()) as bot:
            HelpKit(bot).load_all()
        if missing := list(filter(None, [missing_word_list(), missing_wordnet()])):
            raise LevelchatError("\n".join(missing))
        self.stderr.write("Levelchat now works with no network.", style_func=str)
