"""Prompts, from none at all to the level adapter's."""

from cefr_models.levels import Level
from decoding.prompts import Prompt, history_of
from decoding.turns import Message, Turn

_PARTNER = (
    "You are a friendly conversation partner. Reply in one to three sentences, "
    "and keep the conversation going."
)

_DESCRIPTIONS = {
    Level.A1: "Use only the most basic words, the present simple and very short sentences.",
    Level.A2: "Use everyday words, simple tenses and short sentences.",
    Level.B1: "Use common words and clear sentences, with some linking words and reasons.",
    Level.B2: "Use a varied vocabulary, some abstract words and some complex sentences.",
    Level.C1: "Use precise, less common words, idioms and complex sentences.",
    Level.C2: "Talk like a highly educated speaker: exact, idiomatic, subtle and complex.",
}

_MANNERS = {
    Level.A1: "very easy",
    Level.A2: "easy",
    Level.B1: "plain",
    Level.B2: "varied",
    Level.C1: "advanced",
    Level.C2: "erudite",
}

_EXAMPLE_MESSAGES = ("I went for a long walk today.", "Which is better, summer or winter?")
_EXAMPLE_REPLIES = {
    Level.A1: (
        "A long walk is good! Where do you like to go?",
        "I like summer. It is hot. And you?",
    ),
    Level.A2: (
        "I hope the weather was nice. Where did you go, and what did you see?",
        "I think summer is better because the days are longer. What do you do in winter?",
    ),
    Level.B1: (
        "Walking is a great way to relax if you've been busy. Have you found a route that you "
        "really enjoy?",
        "I'd choose summer, although winter can be fun when it snows. Where would you go if you "
        "had a free week?",
    ),
    Level.B2: (
        "People tend to forget how effective a walk can be at reducing stress. Were you "
        "exploring somewhere unfamiliar, or sticking to your usual route?",
        "Summer has the obvious advantages, whereas winter's appeal takes longer to appreciate. "
        "How much is your mood affected by the seasons?",
    ),
    Level.C1: (
        "It's remarkable how problems that seem intractable indoors begin to unravel after a few "
        "miles. Did you set out with a destination in mind, or simply wander on a whim?",
        "I'm inclined to champion winter, if only because summer so rarely lives up to the hype. "
        "What would it take to win you over to the bleaker months?",
    ),
    Level.C2: (
        "Few remedies are so unassuming, or so efficacious, as putting one foot in front of the "
        "other. Are you an inveterate rambler, or was this a rare concession to a guilty "
        "conscience?",
        "Summer garners all the plaudits, yet its charms pall by August, whereas winter, for all "
        "its privations, at least absolves us of going out. Where do your own allegiances lie?",
    ),
}


def without_level(turn: Turn) -> Prompt:
    return Prompt(history_of(turn), _PARTNER)


def naming_level(turn: Turn) -> Prompt:
    return Prompt(history_of(turn), _level_instructions(turn.level))


def with_examples(turn: Turn) -> Prompt:
    examples = []
    for message, reply in zip(_EXAMPLE_MESSAGES, _EXAMPLE_REPLIES[turn.level], strict=True):
        examples += [Message("user", message), Message("assistant", reply)]
    return Prompt(history_of(turn), _level_instructions(turn.level), examples)


def for_level_adapter(turn: Turn) -> Prompt:
    """The adapter was trained on these very words: retrain it if they change."""
    instructions = f"You are Levelchat. Chat in {_MANNERS[turn.level]} English."
    return Prompt(history_of(turn), instructions, voice=turn.level)


def _level_instructions(level: Level) -> str:
    return (
        f"{_PARTNER} You are talking with a learner of English. Speak at CEFR level "
        f"{level.name}, whatever they write. {_DESCRIPTIONS[level]}"
    )
