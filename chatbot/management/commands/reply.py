import codecs
import sys
from dataclasses import asdict
from typing import Annotated, Any

from django.core.management import CommandParser
from pydantic import BaseModel, Field, ValidationError

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from chatbot.management.base import JsonCommand
from decoding.turns import MAX_MESSAGE_CHARACTERS, Message, Role, Turn

# Enough for a few conversations that grow from line to line.
CACHE_MB = 800


class LineMessage(BaseModel):
    role: Role
    content: Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)]


class Line(BaseModel):
    level: str
    messages: list[LineMessage]
    topic: Annotated[str, Field(max_length=200)] | None = None
    scene: Annotated[str, Field(max_length=500)] | None = None
    target_words: Annotated[list[Annotated[str, Field(max_length=60)]], Field(max_length=50)] = []
    grammar: str | None = None


class Command(JsonCommand):
    help = (
        'Reply to each line of standard input: {"level": "A2", "messages": '
        '[{"role": "user", "content": "Hello!"}]}'
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--strategy")
        parser.add_argument("--model", help="a hub name or a folder")
        parser.add_argument("--seed", type=int, help="the same input then gives the same output")

    def handle(self, *args: str, seed: int | None, **options: Any) -> None:
        from decoding.bot import Bot

        bot = Bot.load(options["model"], options["strategy"], CACHE_MB)
        lines = ((n, line) for n, line in enumerate(sys.stdin.buffer, 1) if line.strip())
        failed = False
        for index, (number, line) in enumerate(lines):
            try:
                reply = bot.reply(parse_turn(line, None if seed is None else seed + index))
            except LevelchatError as error:
                # A line of output all the same, so that replies stay beside their questions.
                self.emit(error=f"Line {number}: {error}")
                self.stderr.write(f"Line {number}: {error}")
                failed = True
            else:
                self.emit(**asdict(reply))
        if failed:
            sys.exit(1)


def parse_turn(text: bytes, seed: int | None) -> Turn:
    try:
        line = Line.model_validate_json(text.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise LevelchatError(f"{where}: {fault['msg']}" if where else fault["msg"]) from None
    messages = [Message(message.role, message.content) for message in line.messages]
    if messages and not messages[-1].content.strip():
        raise LevelchatError("the last message is empty")
    level = Level.parse(line.level)
    lesson = line.model_dump(exclude={"level", "messages"})
    return Turn(level, messages, seed=seed, conversation=repr((level, messages[:1])), **lesson)
