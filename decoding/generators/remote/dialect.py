"""Finds out at start-up what a server takes, by trying. Many ignore what they don't know."""

import logging
from dataclasses import dataclass
from typing import Any

from cefr_models.errors import LevelchatError
from decoding.generators.remote.answers import Choice
from decoding.generators.remote.bias import FORMS, BiasForm
from decoding.generators.remote.server import Refused, Server
from decoding.generators.tokens import Tokens

logger = logging.getLogger(__name__)

_GREETING = {"role": "user", "content": "Hello!"}
_INSTRUCTIONS = {"role": "system", "content": "Be kind."}
_OPTIONS: tuple[dict[str, Any], ...] = (
    # Two ways to turn a model's reasoning off.
    {"chat_template_kwargs": {"enable_thinking": False}},
    {"reasoning_effort": "none"},
    {"logprobs": True, "top_logprobs": 10},
    {"stop": ["\n"]},
)
_CHOICE_COUNTS = (20, 8, 4, 2)
_FORCED_WORD = "window"
_MODELS_NAMED = 10


@dataclass(frozen=True)
class Dialect:
    system_role: bool
    # What goes into every request.
    options: dict[str, Any]
    takes_top_k_and_min_p: bool
    most_choices: int
    bias: BiasForm | None


def dialect_of(server: Server, tokens: Tokens | None) -> Dialect:
    _check_model(server)
    options = {k: v for option in _OPTIONS if _tried(server, option) for k, v in option.items()}
    said = server.complete(_trial(options | {"max_tokens": 8}))[0].text
    if not said or said.startswith("<think>"):
        raise LevelchatError(f"{server.title} gave no reply: if the model reasons, turn that off")
    counts = (len(_tried(server, {"n": count, "temperature": 1})) for count in _CHOICE_COUNTS)
    return Dialect(
        system_role=bool(_tried(server, {"messages": [_INSTRUCTIONS, _GREETING]})),
        options=options,
        takes_top_k_and_min_p=bool(_tried(server, {"top_k": 40, "min_p": 0.1})),
        most_choices=next(filter(None, counts), 1),
        bias=_bias_form(server, options, tokens) if tokens else None,
    )


def _check_model(server: Server) -> None:
    names = server.models()
    unlisted = names and not {server.model, f"{server.model}:latest"} & set(names)
    others = ", ".join(map(repr, names[:_MODELS_NAMED]))
    problem = f"{server.title} has no model {server.model!r}"
    try:
        server.complete(_trial({}))
    except Refused:
        if unlisted:
            raise LevelchatError(f"{problem}: set LEVELCHAT_MODEL to one of {others}") from None
        raise
    if unlisted:
        # llama-server answers to any name.
        logger.warning("%s, and answers with its own: %s", problem, others)


def _bias_form(server: Server, options: dict[str, Any], tokens: Tokens) -> BiasForm | None:
    """Forces a word, which shows both that the bias is heeded and that the tokens are its own."""
    forced = tokens.encode(f"a {_FORCED_WORD}")[-1]
    for form in FORMS:
        filling = range(min(form.most_entries or 0, tokens.vocabulary_size) - 1)
        bias = form.written(dict.fromkeys(filling, -0.1) | {forced: 100})
        said = _tried(server, options | {"logit_bias": bias})
        if said and said[0].text == tokens.decode([forced]):
            return form
    logger.warning(
        "%s takes no logit_bias, or LEVELCHAT_REMOTE_TOKENIZER is not its model's. "
        "Words will not be steered.",
        server.title,
    )
    return None


def _tried(server: Server, change: dict[str, Any]) -> list[Choice]:
    try:
        return server.complete(_trial(change))
    except Refused:
        return []


def _trial(change: dict[str, Any]) -> dict[str, Any]:
    return {"messages": [_GREETING], "max_tokens": 1, "temperature": 0} | change
