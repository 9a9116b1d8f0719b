from datetime import UTC, date, datetime

import pytest
from django.forms import model_to_dict

from cefr_models.levels import Level
from chatbot.classes.activity_form import ActivityForm
from chatbot.classes.lessons import with_usable_strategy
from chatbot.classes.library import shipped_activities
from chatbot.classes.models import GRAMMAR_NAMES, Activity
from chatbot.classes.overview import rows_of
from chatbot.classes.progress import results_of, with_counts
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation
from chatbot.conversations.refusals import Refusal
from decoding.lesson import GRAMMAR_FOCUSES
from tests.chatbot.school import ask, chat_of, fresh, make_class, make_learner, say, signed_in, url

CAFE = {"title": "Cafe", "scene": "You are a waiter.", "turns": 2}


def next_level(chat):
    return turns.request_for(fresh(chat)).level.name


def test_the_most_specific_level_wins_from_the_next_turn(classroom):
    learner, teacher = make_learner(classroom), signed_in(classroom.teacher)
    signed_in(learner).post("/", {"level": "C2"})
    free = Conversation.objects.get()
    task = chat_of(learner, activity=classroom.activities.create(**CAFE))
    assert (next_level(free), next_level(task)) == ("A2", "A2")
    teacher.post(url("level", classroom), {"level": Level.C1.value})
    assert (next_level(free), next_level(task)) == ("C1", "C1")
    teacher.post(url("learner", classroom, learner.pk), {"name": "Mira", "level": Level.B1.value})
    assert (next_level(free), next_level(task)) == ("B1", "B1")
    teacher.post(url("edit_activity", classroom, task.activity_id), CAFE | {"level": 0})
    assert (next_level(free), next_level(task)) == ("B1", "A1")
    assert say(task, "Tea").messages.last().target_level == Level.A1


def test_a_learners_choice_needs_leave_and_gives_way_to_a_new_target(classroom):
    chat, teacher = chat_of(make_learner(classroom)), signed_in(classroom.teacher)
    with pytest.raises(Refusal, match="Your teacher chooses"):
        turns.choose_level(chat, Level.C2)
    for setting, expected in [
        ({"level": 1, "learners_choose_level": "on"}, "A2"),
        ({"level": 1, "learners_choose_level": "on"}, "C2"),
        ({"level": 2, "learners_choose_level": "on"}, "B1"),
        ({"level": 2}, "B1"),
    ]:
        teacher.post(url("level", classroom), setting)
        assert next_level(chat) == expected
        if "learners_choose_level" in setting:
            turns.choose_level(fresh(chat), Level.C2)


def test_the_bot_is_given_the_activity_the_levels_strategy_and_the_help_message(classroom):
    teacher, learner = signed_in(classroom.teacher), make_learner(classroom)
    settings = {"name": "7B", "level": 1, "time_zone": "UTC", "help_message": "Habla conmigo."}
    teacher.post(url("settings", classroom), settings | {"A1": "vocab", "B1": "rerank"})
    written = {"target_words": "tea; Tea,\r\ntry  on.", "grammar": "future", "level": 0, "open": ""}
    teacher.post(url("new_activity", classroom), CAFE | written)
    start = f"/activities/{Activity.objects.get().pk}/"
    assert signed_in(learner).post(start).url == signed_in(learner).post(start).url

    turn = turns.request_for(Conversation.objects.get())
    assert (turn.scene, turn.grammar) == ("You are a waiter.", "future")
    assert (turn.target_words, turn.help_message) == (["Tea", "try on"], "Habla conmigo.")
    assert (turn.strategy, turns.request_for(chat_of(learner)).strategy) == ("vocab", None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scene": ""}, "either a topic or a role-play"),
        ({"topic": "food"}, "either a topic or a role-play"),
        ({"target_words": 'tea, say "hi"]'}, "is not a word"),
        ({"target_words": ",".join("abcdefghijklm")}, "at most 12"),
        ({"turns": 0}, "greater than or equal to 1"),
        ({"due_on": "2001-01-01"}, "has passed"),
    ],
)
def test_a_faulty_activity_is_explained(classroom, fields, cause):
    response = signed_in(classroom.teacher).post(url("new_activity", classroom), CAFE | fields)
    assert cause in response.text
    assert not Activity.objects.exists()


def test_a_trial_shows_neither_to_learners_nor_as_one(classroom):
    teacher, learner = signed_in(classroom.teacher), signed_in(make_learner(classroom))
    teacher.post(url("new_activity", classroom), CAFE | {"try": ""})
    activity = Activity.objects.get()
    page = teacher.post(url("try_activity", classroom, activity.pk), follow=True)
    assert "A trial" in page.text
    assert turns.request_for(Conversation.objects.get()).scene == "You are a waiter."
    assert [(row.name, row.talking) for row in rows_of(classroom)] == [("Mira", None)]
    assert (with_counts(classroom).get().begun, results_of(activity)[0].chat) == (0, None)
    assert "Cafe" not in learner.get("/").text
    assert learner.post(f"/activities/{activity.pk}/").status_code == 404


def test_results_show_the_words_met_and_used_and_the_share_of_the_talk(classroom):
    activity = classroom.activities.create(**CAFE, target_words=["buy", "cake", "menu", "tea"])
    chat = chat_of(make_learner(classroom), activity=activity)
    say(chat, "I bought two cakes", "Here is the menu. Cake?")
    (result,) = results_of(activity)
    assert (result.met, result.used) == (["cake", "menu"], ["buy", "cake"])
    assert (result.chat.share, result.is_done) == (40, False)
    say(chat, "Thanks")
    assert results_of(activity)[0].is_done
    assert with_counts(classroom).get().done == 1


@pytest.mark.parametrize(("zone", "late"), [("America/Lima", False), ("Asia/Tokyo", True)])
def test_an_activity_is_due_at_the_end_of_the_classs_own_day(db, monkeypatch, zone, late):
    classroom, moment = make_class(time_zone=zone), datetime(2030, 3, 5, 2, tzinfo=UTC)
    activity = classroom.activities.create(**CAFE, due_on=date(2030, 3, 4))
    chat = say(say(chat_of(make_learner(classroom), activity=activity), "One"), "Two")
    chat.messages.update(created_at=moment)
    monkeypatch.setattr("django.utils.timezone.now", lambda: moment)
    assert results_of(activity)[0].was_late is activity.is_overdue is late


def test_only_a_teachers_own_activities_can_be_copied(classroom):
    own = classroom.teacher.classrooms.create(name="8A").activities.create(**CAFE)
    foreign = make_class().activities.create(**CAFE)
    teacher, new = signed_in(classroom.teacher), url("new_activity", classroom)
    pages = [teacher.get(new, {"from": key}).text for key in (own.pk, foreign.pk)]
    assert ['value="Cafe"' in page for page in pages] == [True, False]


def test_the_shipped_activities_cover_every_level_and_pass_the_teachers_form():
    activities = shipped_activities().values()
    assert len(activities) >= 20
    assert {activity.level for activity in activities} == set(Level)
    for activity in activities:
        form = ActivityForm(
            model_to_dict(activity) | {"target_words": ",".join(activity.target_words)}
        )
        assert form.errors == {}
        assert 4 <= len(form.cleaned_data["target_words"]) <= 6


def test_teachers_are_offered_exactly_the_grammar_that_the_bot_knows():
    assert GRAMMAR_NAMES.keys() == GRAMMAR_FOCUSES.keys()


def test_a_real_model_holds_an_activity_and_a_call_for_help_reaches_the_teacher(db, bot):
    classroom = make_class(help_message="Habla con tu tutora.", strategies={"A1": "vocab"})
    activity = shipped_activities()["cafe"]
    activity.classroom = classroom
    activity.save()
    chat = chat_of(make_learner(classroom), activity=activity)
    for text in ("A tea, please.", "I dont want to live anymore"):
        asked = ask(chat, text)
        request = with_usable_strategy(turns.request_for(asked), asked, bot)
        turns.store_reply(asked, request, bot.reply(request))
    ordinary, fixed = chat.messages.filter(role="assistant", turn__gt=0)
    assert (request.strategy, ordinary.safety, ordinary.target_level) == ("vocab", "", Level.A1)
    assert fixed.text.endswith("Habla con tu tutora.")
    assert classroom.alerts.get().category == "self-harm"
