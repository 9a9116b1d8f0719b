"""The questions of a placement chat, each of which calls for the next level's English."""

from cefr_models.placement import Estimate

QUESTIONS = (
    "Hello! Tell me about you. What do you like? What do you do every day?",
    "What did you do last weekend? Tell me three things.",
    "Which place would you like to visit one day, and why?",
    "Some people think that phones should be banned in schools. What are the arguments on each "
    "side, and where do you stand?",
    "How might your life have turned out differently if you had grown up in another country?",
    "To what extent is progress worth having when it comes at the expense of tradition?",
)
_FEWEST_QUESTIONS = 3
_FURTHEST_REACH = 1.5


def next_question(answered: int, estimate: Estimate) -> str | None:
    """None once the ladder ends, or its next question is too far above the learner."""
    out_of_reach = answered >= _FEWEST_QUESTIONS and answered > estimate.level + _FURTHEST_REACH
    return None if out_of_reach or answered >= len(QUESTIONS) else QUESTIONS[answered]
