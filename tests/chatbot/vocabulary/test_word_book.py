import csv
import io
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from chatbot.conversations import turns
from chatbot.vocabulary import exports, saving
from chatbot.vocabulary.models import SavedWord
from tests.chatbot.school import chat_of, fresh, guest_with_chat, make_learner, say, signed_in


@pytest.fixture
def learner(classroom):
    return make_learner(classroom)


def signed(message, word, definition="a thing"):
    sense = definition and {"headword": word, "word_class": "noun", "definition": definition}
    card = {"word": word, "level": 2, "pronunciations": [], "sense": sense}
    return saving.offer(card, message.text, message)["signed"]


def save(client, card):
    return client.post("/words/save/", {"card": card}).json()["problem"]


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_word_is_saved_once_by_its_owner_and_keeps_its_sentence_without_the_chat(learner):
    chat, client = say(chat_of(learner), "I see a whale."), signed_in(learner)
    card = signed(chat.messages.get(role="user"), "whale")
    assert "tap the word again" in save(signed_in(chat.classroom.teacher), card)
    assert [save(client, card), save(client, card)] == [None, None]
    chat.delete()
    assert SavedWord.objects.values_list("word", "sentence").get() == ("whale", "I see a whale.")


def test_a_full_word_book_says_so(learner, monkeypatch):
    monkeypatch.setattr(saving, "MAX_SAVED_WORDS", 1)
    message, client = chat_of(learner).messages.get(), signed_in(learner)
    assert save(client, signed(message, "one")) is None
    assert "is full" in save(client, signed(message, "two"))


def test_due_words_follow_an_activitys_own_and_are_fixed_when_the_chat_opens(learner, classroom):
    message, client = say(chat_of(learner), "words").messages.get(role="user"), signed_in(learner)
    for word, definition in [("whale", "a"), ("menu", "b"), ("later", "c"), ("unchecked", None)]:
        save(client, signed(message, word, definition))
    SavedWord.objects.filter(word="later").update(due_at=timezone.now() + timedelta(1))
    activity = classroom.activities.create(title="Café", target_words=["menu", "bill"])
    chat = chat_of(learner, activity=activity)
    SavedWord.objects.all().delete()
    assert turns.request_for(fresh(chat)).target_words == ["menu", "bill", "whale"]


def test_a_known_word_comes_back_ever_later_and_a_rating_sent_twice_counts_once(learner):
    word, client = learner.saved_words.create(word="whale", level=2), signed_in(learner)
    waits = []
    for rating in (3, 3, 1):
        SavedWord.objects.update(due_at=timezone.now())
        for sent in (rating, 4):
            client.post(f"/words/{word.pk}/rate/", {"rating": sent})
        waits.append(fresh(word).due_at - timezone.now())
    first, second, forgotten = waits
    assert max(first, forgotten) < timedelta(hours=1) < second


def test_a_guest_with_words_but_no_chats_is_asked_about_them(client, learner):
    chat = guest_with_chat(client)
    save(client, signed(chat.messages.last(), "see"))
    chat.delete()
    assert "has a word book" in client.post("/sign-in/", {"code": learner.sign_in_code}).text
    client.post("/sign-in/", {"code": learner.sign_in_code, "guest_chats": "keep"})
    assert learner.saved_words.get().word == "see"


@given(st.lists(st.sampled_from([*'=+-@;,"\t\n #a', "<b>", "[sound:x]", "{{c1::", "\\("])))
def test_no_sentence_becomes_a_formula_or_markup_in_an_export(parts):
    text = "".join(parts)
    word = SavedWord(word="whale", sentence=text, explanation=text, level=2)
    _, row = rows_of(exports.for_spreadsheets([word]))
    *headers, note = rows_of(exports.for_anki([word]))
    assert (len(row), len(note), len(headers)) == (len(exports.COLUMNS), 2, 3)
    assert ["#html:false"] in headers
    assert not re.search(r"[\[{\\\n]", "".join(note))
    assert not any(re.match(r"\s*[=+\-@]", cell) for cell in row + note)
