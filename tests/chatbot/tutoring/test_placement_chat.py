import pytest

from chatbot.accounts.learners import create_learner
from chatbot.conversations import turns
from chatbot.tutoring import placement
from decoding.safety.verdict import PERSONAL, Verdict


@pytest.mark.parametrize(
    ("verdict", "safety"),
    [(Verdict(PERSONAL), ""), (Verdict(doubtful=True), ""), (Verdict("abuse"), "abuse")],
)
def test_only_a_category_interrupts_the_questions(db, bot, monkeypatch, verdict, safety):
    chat = turns.open_placement(create_learner("Mira"))
    placement.answer(chat, bot)
    turns.accept_message(chat.pk, "first", "I like my cat and I play with her.")
    chat.refresh_from_db()
    monkeypatch.setattr(bot.guard, "risk", lambda turn: verdict)
    placement.answer(chat, bot)
    reply = chat.messages.last()
    assert (reply.role, reply.safety) == ("assistant", safety)
    assert ("last weekend" in reply.text) == (not safety)
