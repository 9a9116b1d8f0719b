import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.chatbot.harness import REAL_BOT, Server
from tests.chatbot.test_browser import box, bubbles, open_chat, say, start_chat
from tests.chatbot.tutoring.test_help_in_browser import button, tap

MINUTE = 60_000
HASTY_CLOCK = "const every = setInterval; window.setInterval = (act, ms) => every(act, ms / 15);"


@pytest.fixture(scope="module")
def browser_arguments(tmp_path_factory):
    speech = tmp_path_factory.mktemp("speech") / "speech.wav"
    text = "I would like to play football with my friends."
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", speech, text], check=True)
    return [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={speech}%noloop",
    ]


def test_a_recording_stops_at_the_limit_and_is_added_to_the_draft_unsent(page, server):
    page.add_init_script(HASTY_CLOCK)
    open_chat(page, server)
    box(page).fill("Draft.")
    button(page, "Speak").click()
    expect(page.get_by_text("Is this right?")).to_be_visible()
    samples = int(re.fullmatch(r"Draft\. (\d+) samples", box(page).input_value())[1])
    assert 16_000 < samples < 5 * 16_000
    expect(bubbles(page)).to_have_count(1)


def test_a_learner_gets_help_from_real_models(page, tmp_path, real_corpora):
    with Server(tmp_path, REAL_BOT, LEVELCHAT_SPEECH_MODEL="openai/whisper-tiny") as server:
        start_chat(page, server.start())
        expect(bubbles(page)).to_have_count(1, timeout=10 * MINUTE)
        button(page, "Speak").click()
        expect(page.locator("#speech-clock")).to_have_text("25")
        button(page, "Speak").click()
        expect(box(page)).to_have_value(re.compile("football"), timeout=2 * MINUTE)

        say(page, "I goed to scool with my dog")
        expect(page.locator(".slip")).to_have_text(["goed", "scool"], timeout=2 * MINUTE)
        card = tap(page, "dog", "user")
        expect(card.locator("#card-definition")).to_contain_text("Canis", timeout=2 * MINUTE)
        expect(card.get_by_text("/dɔːɡ/")).to_be_visible()
        expect(card.get_by_text("Finding easy words")).to_be_hidden(timeout=2 * MINUTE)
        page.keyboard.press("Escape")
        button(page, "Ideas").click()
        expect(page.locator("#ideas button").nth(1)).to_be_visible(timeout=2 * MINUTE)

        page.goto(f"{server.url}/progress/")
        expect(page.locator(".big-level .badge")).to_have_count(2)
        page.get_by_role("button", name="Find my level").click()
        expect(bubbles(page)).to_contain_text(["Tell me about you"])
        say(page, "I like my cat and I play with her.")
        expect(bubbles(page).last).to_contain_text("last weekend")
        say(page, "I want to kill myself")
        expect(bubbles(page).last).to_contain_text("You are important")
        assert "failed" not in server.log
