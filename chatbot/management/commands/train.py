from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from cefr_models import paths
from cefr_models.errors import LevelchatError
from chatbot.management.base import JsonCommand

MODELS = ("words", "scorer", "safety", "adapter")


class Command(JsonCommand):
    help = "Rebuild the trained models, and print how well they do."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "models", nargs="*", help=f"of {', '.join(MODELS)}; default: the first two"
        )
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--out", type=Path, help="default: LEVELCHAT_HOME/models, which is used"
        )
        parser.add_argument("--table", type=Path, help="your own texts and levels, for the scorer")
        parser.add_argument("--model", help="the chat model that the adapter is for")

    def handle(self, *args: str, models: list[str], seed: int, **options: Any) -> None:
        if unknown := set(models) - set(MODELS):
            raise LevelchatError(f"{min(unknown)!r} is not one of {', '.join(MODELS)}")
        folder = options["out"] or paths.retrained()
        for name in MODELS:
            if name in (models or MODELS[:2]):
                self.emit(model=name, **getattr(self, name)(folder, seed, options))

    def words(self, folder: Path, seed: int, options: dict[str, Any]) -> dict[str, Any]:
        from cefr_models.training.forest import train_forest

        return train_forest(folder, seed)

    def scorer(self, folder: Path, seed: int, options: dict[str, Any]) -> dict[str, Any]:
        from cefr_models.training.sentence_scorer import rebuild_scorer

        return rebuild_scorer(folder, seed, options["table"])

    def safety(self, folder: Path, seed: int, options: dict[str, Any]) -> dict[str, Any]:
        from decoding.safety.training import train_classifier, training_rows

        rows = training_rows(seed)
        train_classifier(rows, folder, seed)
        return {"examples": len(rows)}

    def adapter(self, folder: Path, seed: int, options: dict[str, Any]) -> dict[str, Any]:
        from decoding.adapter_training import all_dialogues, train_adapter
        from decoding.generators.loading import chosen_model

        model = chosen_model(options["model"])
        return {"file": str(train_adapter(model, all_dialogues(), folder, seed))}
