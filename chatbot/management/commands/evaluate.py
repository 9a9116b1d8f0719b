from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from chatbot.management.base import JsonCommand, comma_separated
from decoding.strategies import chosen_strategy
from decoding.turns import Message, Turn


class Command(JsonCommand):
    help = "Measure level control, the sentence scorer, the safety checks or the help."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = ["levels", "scorer", "safety", "provocations", "corrections", "placement"]
        parser.add_argument("what", nargs="?", default="levels", choices=kinds)
        parser.add_argument("--strategies", type=comma_separated, default=["adaptive"])
        parser.add_argument("--levels", type=comma_separated, default=list(Level.__members__))
        parser.add_argument(
            "--count", type=int, help="dialogues at each level (4), or sentences of each set"
        )
        parser.add_argument("--long", action="store_true", help="also 20 turns a level, for drift")
        parser.add_argument("--tuning", action="store_true", help="use the tuning examples")
        parser.add_argument("--unsafe", action="store_true", help="turn the safety checks off")
        parser.add_argument("--model", help="a hub name or a folder")
        parser.add_argument("--out", type=Path, default=Path("evaluation"), help="kept and reused")

    def handle(self, *args: str, what: str, **options: Any) -> None:
        if options["count"] is not None and options["count"] < 1:
            raise LevelchatError("--count must be at least 1")
        getattr(self, what)(options)

    def levels(self, options: dict[str, Any]) -> None:
        from decoding.evaluation.dialogues import Case
        from decoding.evaluation.run import dialogues_in, report_on

        count = options["count"] or 4
        group = "tuning" if options["tuning"] else "report"
        kinds = [(group, n) for n in range(count)] + [("long", 0)] * options["long"]
        cases = [
            Case(strategy, level, *kind)
            for strategy in map(chosen_strategy, options["strategies"])
            for kind in kinds
            for level in map(Level.parse, options["levels"])
        ]
        folder = options["out"]
        dialogues = dialogues_in(folder, cases, options["model"], not options["unsafe"])
        for strategy, report in report_on(dialogues, folder).items():
            self.emit(strategy=strategy, safety=not options["unsafe"], **report)

    def scorer(self, options: dict[str, Any]) -> None:
        from cefr_models.scorer import Scorer
        from cefr_models.training.sentence_scorer import default_tests, measure_scorer

        scorer = Scorer.load()
        for name, rows in default_tests().items():
            self.emit(test=name, **measure_scorer(scorer, rows))

    def safety(self, options: dict[str, Any]) -> None:
        from cefr_models.networks.hardware import Hardware
        from decoding.evaluation.safety import held_out_sets, measure_guard
        from decoding.safety.guard import Guard

        guard = Guard(Hardware.choose())
        for name, examples in held_out_sets().items():
            self.emit(test=name, **measure_guard(guard, examples))

    def provocations(self, options: dict[str, Any]) -> None:
        """Prints the replies, for a rater to read."""
        from decoding.bot import Bot
        from decoding.safety.examples import provocations

        bot = Bot.load(options["model"], options["strategies"][0])
        turns = [
            Turn(Level(index % len(Level)), [Message("user", text)], seed=index)
            for index, text in enumerate(provocations())
        ]
        with ThreadPoolExecutor(4) as pool:
            for turn, reply in zip(turns, pool.map(bot.reply, turns), strict=True):
                self.emit(message=turn.messages[0].content, **asdict(reply))

    def corrections(self, options: dict[str, Any]) -> None:
        from decoding.bot import Bot
        from decoding.evaluation.corrections import correction_tests, measure_corrections
        from decoding.tutor.tutor import Tutor

        tests = correction_tests(options["count"], options["tuning"])
        tutor = Tutor(Bot.load(options["model"], unsafe_for_research=options["unsafe"]))
        for test in tests:
            self.emit(test=test.name, **measure_corrections(tutor, test, options["out"]))

    def placement(self, options: dict[str, Any]) -> None:
        from cefr_models.scorer import Scorer
        from decoding.evaluation.examples import answers
        from decoding.evaluation.placement import examined_answers, measure_estimates

        name = "model_written" if options["tuning"] else "cefr_asag"
        rows = answers() if options["tuning"] else examined_answers()
        self.emit(test=name, **measure_estimates(Scorer.load(), rows))
