import re

from playwright.sync_api import expect

from chatbot.benchmark.client import Learner, wait_for
from decoding.turns import MAX_MESSAGE_CHARACTERS
from tests.chatbot.harness import REAL_BOT, Server, assert_fits_and_passes_axe

OPENING = "Hello! Let's talk about food."


def start_chat(page, server):
    page.goto(server.url)
    page.get_by_role("radio", name="A2").check()
    page.get_by_role("radio", name="Food").check()
    page.get_by_role("button", name="Start the chat").click()
    page.wait_for_url("**/chats/*/")
    return page.url.split("/")[-2]


def open_chat(page, server):
    chat = start_chat(page, server)
    expect(bubbles(page)).to_have_text([OPENING])
    return chat


def bubbles(page, section="messages"):
    return page.locator(f"#{section} .text")


def box(page):
    return page.get_by_role("textbox", name="Your message")


def say(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def exchanges(*texts):
    return [OPENING, *(line for text in texts for line in (text, f"You said: {text}"))]


def expect_state(page, words):
    expect(page.get_by_role("status")).to_contain_text(words, use_inner_text=True)


def test_a_learner_chats_changes_level_resumes_and_deletes(page, server):
    chat = open_chat(page, server)
    page.get_by_label("Level").select_option("B2")
    markup = "<img src=x onerror=alert(1)> & <b>more</b>"
    say(page, markup)
    expect(bubbles(page)).to_have_text(exchanges(markup))
    expect(page.locator("#announcer")).to_have_text(f"You said: {markup}")
    assert [call["level"] for call in server.calls("reply", chat)] == [1, 3]

    page.get_by_role("link", name="My chats").click()
    page.get_by_role("link", name="Food B2").click()
    expect(bubbles(page)).to_have_text(exchanges(markup))

    with page.context.new_page() as other_tab:
        other_tab.goto(f"{server.url}/chats/")
        other_tab.get_by_role("link", name="Delete chat").click()
        other_tab.get_by_role("button", name="Yes, delete it").click()
        expect(other_tab.get_by_role("heading")).to_have_text("No chats yet")
    expect_state(page, "This chat is not here any more")


def test_enter_that_confirms_a_composition_sends_nothing(page, server):
    open_chat(page, server)
    box(page).fill("こんにちは")
    box(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box(page).dispatch_event("compositionend")
    box(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(box(page)).to_have_value("こんにちは")
    box(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 13})
    expect(bubbles(page)).to_have_text(exchanges("こんにちは"))


def test_a_message_written_before_the_reply_waits_its_turn_even_through_a_reload(page, server):
    open_chat(page, server)
    say(page, "hold early")
    expect_state(page, "The bot is writing")
    say(page, "And this")
    box(page).fill("half a thought")
    page.reload()
    expect(bubbles(page, "unsent")).to_have_text(["And this"])
    expect(box(page)).to_have_value("half a thought")
    server.allow("early")
    expect(bubbles(page)).to_have_text(exchanges("hold early", "And this"))
    expect(bubbles(page, "unsent")).to_have_count(0)


def test_refused_text_stays_in_the_box_with_the_reason(page, server):
    open_chat(page, server)
    too_long = "a" * (MAX_MESSAGE_CHARACTERS + 1)
    for text, reason in [(too_long, str(MAX_MESSAGE_CHARACTERS)), ("a\x07b", "cannot read")]:
        say(page, text)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(box(page)).to_have_value(text)


def test_a_failed_turn_offers_a_retry(page, server):
    open_chat(page, server)
    say(page, "fail once")
    expect_state(page, "could not answer")
    server.allow("once")
    page.get_by_role("button", name="Try again").click()
    expect(bubbles(page)).to_have_text(exchanges("fail once"))


def test_the_newest_message_stays_in_view_when_the_keyboard_opens(page, server):
    open_chat(page, server)
    long_text = "so many words " * 60
    say(page, long_text)
    say(page, "End")
    expect(bubbles(page)).to_have_text(exchanges(long_text, "End"))
    expect(page.get_by_role("button", name="Simpler")).to_be_enabled()
    page.set_viewport_size({"width": 320, "height": 300})
    expect(bubbles(page).last).to_be_in_viewport(ratio=1)
    expect(box(page)).to_be_in_viewport(ratio=1)


def test_a_socket_that_goes_silent_is_replaced_and_the_message_sent_again(page, server):
    sockets = []

    def swallow_the_first(socket):
        if sockets:
            socket.connect_to_server()
        sockets.append(socket)

    open_chat(page, server)
    page.clock.install()
    page.route_web_socket(re.compile(r"/ws/chats/[^/]+/\?"), swallow_the_first)
    page.reload()
    say(page, "Anyone there?")
    page.clock.run_for(11_000)
    expect(bubbles(page)).to_have_text(exchanges("Anyone there?"))
    assert len(sockets) == 2


def test_the_page_rides_out_a_killed_server_and_loses_nothing(page, own_server):
    chat = open_chat(page, own_server.start())
    say(page, "hold crash")
    expect_state(page, "The bot is writing")
    own_server.kill()
    expect_state(page, "No connection")
    say(page, "Written offline")
    page.get_by_label("Level").select_option("C1")
    own_server.allow("crash")
    own_server.start()
    expect(bubbles(page)).to_have_text(exchanges("hold crash", "Written offline"))
    assert own_server.stored(chat) == exchanges("hold crash", "Written offline")
    assert own_server.calls("reply", chat)[-1]["level"] == 4


def test_a_learner_sees_the_line_when_every_thread_is_busy(page, server):
    open_chat(page, server)
    for _ in range(8):
        Learner(server).open_chat().say("hold line", then="typing")
    say(page, "Me next")
    expect_state(page, "You are waiting in line")
    server.allow("line")
    expect(bubbles(page)).to_have_text(exchanges("Me next"))


def test_loading_and_a_failed_load_show_in_the_page_and_the_terminal(page, own_server):
    (own_server.home / "hold-load").touch()
    (own_server.home / "fail-load").touch()
    start_chat(page, own_server.start())
    expect_state(page, "The bot is getting ready")
    (own_server.home / "hold-load").unlink()
    expect_state(page, "The bot cannot start")
    last_line = own_server.log.splitlines()[-1]
    assert last_line == "The model could not be loaded: no model is named nobody/nothing"


def test_every_page_fits_a_small_phone_and_passes_axe_in_light_and_dark(page, server):
    chat = open_chat(page, server)
    say(page, "fail always")
    expect_state(page, "could not answer")
    page.set_viewport_size({"width": 320, "height": 640})
    for path in ["/", "/chats/", f"/chats/{chat}/", f"/chats/{chat}/delete/", "/nowhere"]:
        page.goto(server.url + path)
        assert_fits_and_passes_axe(page)


def test_new_words_are_marked_and_a_reply_can_be_reported(page, server):
    chat = open_chat(page, server)
    say(page, "teach each")
    expect(page.locator("#messages mark")).to_have_text(["each"])
    flag = page.get_by_role("button", name="This is a bad answer").last
    flag.click()
    wait_for(lambda: server.stored(chat, "reported") == [0, 0, 1])
    assert (
        '"learner": "teach each", "reply": "You said: teach each"' in server.run("reports").stdout
    )
    page.reload()
    expect(flag).to_have_attribute("aria-pressed", "true")
    flag.click()
    wait_for(lambda: server.stored(chat, "reported") == [0, 0, 0])


def test_a_learner_holds_a_conversation_with_a_real_model(page, tmp_path):
    minutes = 60_000
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    with Server(tmp_path, REAL_BOT, LEVELCHAT_MODEL=model) as server:
        chat = start_chat(page, server.start())
        opened_or_failed = bubbles(page).or_(page.locator("#activity .problem:visible"))
        expect(opened_or_failed).to_be_visible(timeout=10 * minutes)
        assert bubbles(page).count() == 1, server.log
        for count, text in [(3, "I like pizza. What do you like?"), (5, "I cook on Sundays.")]:
            say(page, text)
            expect(bubbles(page)).to_have_count(count, timeout=2 * minutes)

        assert bubbles(page).all_text_contents() == server.stored(chat)
        for text, level, seconds in server.stored(chat, "text, measured_level, seconds")[::2]:
            assert re.search(r"[A-Za-z]", text)
            assert 0 <= level <= 5
            assert seconds > 0
