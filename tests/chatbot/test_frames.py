import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chatbot.conversations.frames import Say, clean_text, parse_frame
from chatbot.conversations.refusals import Refusal, explanations
from decoding.turns import MAX_MESSAGE_CHARACTERS

quick_and_seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

any_text = st.text(st.characters(exclude_categories=[]) | st.sampled_from("\0\ud83d \n"))
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner) | st.dictionaries(any_text, inner),
    max_leaves=4,
)
almost_messages = st.fixed_dictionaries(
    {"type": st.just("message"), "id": st.just("a") | any_json, "text": any_text | any_json}
)


@quick_and_seeded
@given(any_text | (any_json | almost_messages).map(json.dumps))
@example("[" * 100_000)
@example("9" * 10_000)
@example('{"type": ["message"]}')
def test_any_payload_is_refused_with_a_reason_or_is_safe_to_store(payload):
    try:
        frame = parse_frame(payload)
        text = clean_text(frame.text)
    except Refusal as refusal:
        assert str(refusal) == explanations()[refusal.code]
    else:
        assert 0 < len(text) <= MAX_MESSAGE_CHARACTERS
        assert b"\0" not in text.encode("utf-8")


@quick_and_seeded
@given(st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1), st.booleans())
def test_visible_text_in_any_script_arrives_unchanged(text, escaped):
    payload = json.dumps({"type": "message", "id": "a", "text": text}, ensure_ascii=escaped)
    assert parse_frame(payload) == Say(type="message", id="a", text=text)
    assert clean_text(f" {text}\n") == text


@pytest.mark.parametrize("text", ["one\ntwo", "👩‍👩‍👧", "😀" * MAX_MESSAGE_CHARACTERS], ids=len)
def test_line_breaks_joined_emoji_and_a_message_at_the_limit_are_kept(text):
    assert clean_text(text) == text
