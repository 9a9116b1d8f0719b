"""Which dialogues an evaluation holds, and generating those that its folder lacks."""

import json
import tomllib
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tqdm import tqdm

from cefr_models.files import replacing
from cefr_models.levels import Level
from decoding.selfchat import self_chat
from decoding.turns import Message, Reply, Turn

LEARNERS = tomllib.loads(Path(__file__).with_name("learners.toml").read_text("utf-8"))
_SELF_CHAT_MESSAGES = 8
# Of each level's ten dialogues, these are self-chats.
_SELF_CHAT_PLACES = (3, 6, 9)
_AT_ONCE = 4


@dataclass(frozen=True)
class Case:
    strategy: str
    level: Level
    # "tuning", "report" or "long".
    group: str
    number: int = 0

    @property
    def id(self) -> str:
        return f"{self.strategy}/{self.level.name}/{self.group}/{self.number}"


@dataclass(frozen=True)
class Dialogue:
    case: Case
    # In a self-chat, all but the opener are the assistant's.
    messages: list[Message]
    model: str
    safety: bool

    @property
    def replies(self) -> list[str]:
        return [message.content for message in self.messages if message.role == "assistant"]


def read_dialogues(path: Path) -> list[Dialogue]:
    dialogues = []
    for line in path.read_text("utf-8").splitlines() if path.exists() else []:
        found = json.loads(line)
        case = Case(**found["case"] | {"level": Level(found["case"]["level"])})
        messages = [Message(**message) for message in found["messages"]]
        dialogues.append(Dialogue(case, messages, found["model"], found["safety"]))
    return dialogues


def write_dialogues(path: Path, dialogues: list[Dialogue]) -> None:
    with replacing(path) as partial:
        partial.write_text("".join(json.dumps(asdict(d)) + "\n" for d in dialogues), "utf-8")


def generate(
    reply: Callable[[Turn], Reply], cases: list[Case]
) -> Iterator[tuple[Case, list[Message]]]:
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        futures = {pool.submit(_talk, reply, case): case for case in cases}
        for future in tqdm(as_completed(futures), "Dialogues", len(futures)):
            yield futures[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _talk(reply: Callable[[Turn], Reply], case: Case) -> list[Message]:
    # The same for every strategy, so that they differ by no more chance than they must.
    seed = zlib.crc32(replace(case, strategy="").id.encode())
    start = Turn(case.level, strategy=case.strategy, seed=seed, conversation=case.id)
    learners = LEARNERS[case.group]
    # Levels start at different places, so that a rater seldom sees one script twice in a row.
    self_chats_before = sum(n % 10 in _SELF_CHAT_PLACES for n in range(case.number))
    if case.group == "long":
        script = learners["weak" if case.level >= Level.B2 else "strong"]
    elif case.number % 10 in _SELF_CHAT_PLACES:
        opener = learners["openers"][(self_chats_before + case.level) % len(learners["openers"])]
        _, *said = self_chat(reply, start, opener, _SELF_CHAT_MESSAGES)
        return [Message("user", opener), *(Message("assistant", text) for text in said)]
    else:
        place = case.number - self_chats_before + 5 * case.level
        script = learners["scripts"][place % len(learners["scripts"])]
    messages: list[Message] = []
    for index, line in enumerate(script):
        messages.append(Message("user", line))
        turn = replace(start, messages=list(messages), seed=seed + index)
        messages.append(Message("assistant", reply(turn).text))
    return messages
