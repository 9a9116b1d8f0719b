from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from cefr_models.errors import LevelchatError
from chatbot.management.base import JsonCommand, comma_separated

PARTS = ("candidates", "fidelity", "turns", "class-page")
SMALL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


class Command(JsonCommand):
    help = "Time Levelchat beside transformers and llama.cpp. Run nothing else meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--models", type=comma_separated, help="default: yours and the 360M")
        parser.add_argument("--parts", type=comma_separated, default=PARTS, help=",".join(PARTS))
        parser.add_argument("--turns", type=int, default=40, choices=range(7, 51), metavar="7-50")
        parser.add_argument("--llama-cpp", type=Path, help="the llama-batched-bench program")
        parser.add_argument("--gguf", type=comma_separated, default=[], help="a Q8_0 file a model")

    def handle(self, *args: str, parts: list[str], **options: Any) -> None:
        if unknown := set(parts) - set(PARTS):
            raise LevelchatError(f"{min(unknown)!r} is not one of {', '.join(PARTS)}")
        if set(parts) - {"class-page"}:
            self.compare_models(parts, **options)
        if "class-page" in parts:
            from chatbot.benchmark.class_page import time_class_pages

            for row in time_class_pages():
                self.emit(**row)

    def compare_models(self, parts: list[str], gguf: list[str], **options: Any) -> None:
        from chatbot.benchmark.comparison import compare
        from decoding.generators.loading import chosen_model

        models = options["models"] or list(dict.fromkeys([chosen_model(), SMALL_MODEL]))
        program = options["llama_cpp"]
        if program and len(gguf) != len(models):
            raise LevelchatError(f"--gguf needs a file for each of {', '.join(models)}")
        for index, model in enumerate(models):
            llama_cpp = (program, Path(gguf[index])) if program else None
            for row in compare(model, parts, options["turns"], llama_cpp):
                self.emit(model=model, **row)
