from datetime import timedelta

from django.utils import timezone

from chatbot.studies import lab
from chatbot.studies.models import Trial
from chatbot.workers.crew import crew
from tests.chatbot.school import ask, chat_of, make_learner, signed_in

COMPARE = {"compare-text": "I like cats.", "compare-level": "A2"}


def test_a_comparison_is_worked_out_after_the_request_a_strategy_at_a_time(
    classroom, real_jobs, monkeypatch
):
    client = signed_in(classroom.teacher)
    page = client.post("/lab/", COMPARE | {"compare-strategies": ["none", "prompt"]}, follow=True)
    assert page.text.count("Waiting for the model") == 2
    trial = Trial.objects.get()
    assert lab.advance(trial.pk)
    monkeypatch.setattr("chatbot.dispatch._jobs", None)
    assert not lab.advance(trial.pk)
    results = client.get("/lab/results/").text
    assert "likelihood -" in results and "is not loaded" in results
    assert "data-running" not in results


def test_a_new_question_ends_the_last_and_words_stay_text(classroom, real_jobs):
    client = signed_in(classroom.teacher)
    client.post("/lab/", COMPARE | {"compare-strategies": ["none"]})
    first = Trial.objects.get().pk
    client.post("/lab/", {"grade": "", "grade-text": "I like <script>"})
    assert not lab.advance(first)
    lab.advance(Trial.objects.get().pk)
    assert '<span data-level="A1">like</span> &lt;' in client.get("/lab/results/").text


def test_a_trial_that_a_restart_lost_says_so(classroom):
    long_ago = timezone.now() - timedelta(hours=1)
    Trial.objects.create(owner=classroom.teacher, text="Hi", moved_at=long_ago)
    assert "cut short" in signed_in(classroom.teacher).get("/lab/").text


def test_the_lab_waits_while_a_learner_does(classroom, monkeypatch):
    monkeypatch.setattr(crew(), "model_state", lambda: "ready")
    chat = chat_of(make_learner(classroom))
    assert not lab.must_wait()
    ask(chat, "Hi")
    assert lab.must_wait()
