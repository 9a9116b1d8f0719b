"""Shows the bot's working, as plain data that can pass between processes."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from cefr_models.levels import Level
from decoding.parts.rankers import likelihood
from decoding.safety.guard import without_contact_details
from decoding.turns import Turn

if TYPE_CHECKING:
    from decoding.bot import Bot


def examine(bot: "Bot", turn: Turn) -> dict[str, Any]:
    """One draw's candidates, the best first. One that fails the safety check has no text."""
    guard, verdict = bot.guard, bot.verdict(turn)
    if verdict.reason:
        return {"risk": verdict.reason, "reply": bot.reply(turn).text}
    turn = replace(turn, messages=without_contact_details(turn.messages))
    drawn = bot.candidates(turn)
    rows, rank = [], 0
    for found, level in zip(drawn, bot.score([found.text for found in drawn]), strict=True):
        check = guard and found.text and partial(guard.fault, turn, found.text, verdict.doubtful)
        unfit = bot.worker.call(check) if check else None
        # A filter's reason may quote the text, so the safety check's comes first.
        fault = unfit or found.fault
        rank += not fault
        row = {"rank": None if fault else rank, "fault": fault, "withheld": bool(unfit)}
        figures = {"likelihood": likelihood(found), "level": level if found.text else None}
        rows.append(row | figures | {"text": "" if unfit else found.text})
    return {"candidates": sorted(rows, key=lambda row: row["rank"] is None)}


def grade(bot: "Bot", text: str) -> dict[str, Any]:
    """The text's level, and the text in pieces: words with their levels, and what lies between."""
    pieces: list[tuple[str, str | None]] = []
    end = 0
    for word, level in bot.kit.vocabulary.graded(text):
        pieces += [(text[end : word.start], None), (word.text, Level.nearest(level).name)]
        end = word.start + len(word.text)
    return {"level": bot.score([text])[0], "pieces": [*pieces, (text[end:], None)]}
