import shutil
from importlib.resources import files

from playwright.sync_api import expect

from tests.chatbot.harness import PASSWORD, assert_fits_and_passes_axe
from tests.chatbot.test_browser import OPENING, box, bubbles, exchanges, open_chat, say

VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
window.voices = [
  { name: "cloud", lang: "en-US", localService: false, default: true },
  { name: "french", lang: "fr-FR", localService: true },
  { name: "own", lang: "en-GB", localService: true },
];
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = ({ text, voice, rate }) => spoken.push([text, voice.name, rate]);
"""
ESSAY = "I like to walk in the park with my dog every day. " * 5


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def talk(page, *texts):
    for text in texts:
        before = bubbles(page).count()
        say(page, text)
        expect(bubbles(page)).to_have_count(before + 2)


def tap(page, word, side="assistant"):
    page.locator(f".from-{side} .word").get_by_text(word, exact=True).last.click()
    return page.get_by_role("dialog", name=word)


def test_a_tapped_word_shows_its_card_and_then_its_explanation(page, server):
    open_chat(page, server)
    talk(page, "I'm a know-it-all", "I’m a know-it-all", "😀😀😀 A cat. It is slow card today. Bye")
    for line, apostrophe in zip(page.locator(".from-user").all(), "'’", strict=False):
        expect(line.locator(".word")).to_have_text([f"I{apostrophe}m", "a", "know-it-all"])
    expect(tap(page, "cat", "user")).to_contain_text("cat in A2 words")
    page.keyboard.press("Escape")

    card = tap(page, "today")
    for shown in ("B2", "/wɝd/", "noun", "the sense of today", "It is slow card today."):
        expect(card.get_by_text(shown, exact=True)).to_be_visible()
    expect(card.get_by_text("Finding easy words")).to_be_visible()
    button(page, "Save this word").click()
    expect(card.get_by_role("link", name="Saved")).to_be_focused()
    with page.expect_response("**/words/save/"):
        server.allow("card")
    expect(card.get_by_text("today in A2 words")).to_be_visible()
    assert_fits_and_passes_axe(page)
    card.get_by_role("link", name="Saved").click()
    expect(page.locator(".entry")).to_contain_text("today in A2 words")


def test_all_the_words_are_one_tab_stop_and_arrow_keys_move_among_them(page, server):
    open_chat(page, server)
    talk(page, "one two three")
    stop = page.locator(".word[tabindex]")
    stop.focus()
    for key in ("ArrowUp", "ArrowRight", "ArrowRight", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog", name="two")).to_contain_text("one two three")
    page.keyboard.press("Escape")
    expect(stop).to_have_text(["two"])
    expect(stop).to_be_focused()


def test_a_saved_word_comes_back_in_a_chat_and_a_review_and_is_exported(page, server):
    open_chat(page, server)
    talk(page, "teach look after")
    tap(page, "after")
    expect(page.get_by_role("dialog", name="look after")).to_be_visible()
    button(page, "Save this word").click()
    expect(page.get_by_role("link", name="Saved")).to_be_visible()
    later = open_chat(page, server)
    assert server.calls("reply", later)[0]["target_words"] == ["look after"]

    page.goto(f"{server.url}/words/")
    assert_fits_and_passes_axe(page, ["light"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Anki").click()
    assert "look after — You said: teach look after" in download.value.path().read_text()
    page.get_by_role("link", name="Practise 1 word").click()
    expect(page.get_by_text("the sense of look after")).to_be_hidden()
    page.get_by_text("Show the answer").click()
    assert_fits_and_passes_axe(page, ["light"])
    button(page, "I knew it").click()
    expect(page.get_by_role("heading")).to_have_text("All done for now!")


def test_mistakes_are_marked_where_they_stand_and_the_learner_may_try_first(page, server):
    open_chat(page, server)
    said = ["😀 I goed to scool", "she from Peru"]
    talk(page, *said)
    expect(page.locator(".slip")).to_have_text(["goed", "scool", ""])
    page.reload()
    expect(page.locator(".slip")).to_have_count(3)
    expect(bubbles(page)).to_have_text(exchanges(*said))
    first, second = page.locator(".correction").all()

    tap(page, "goed", "user")
    first.get_by_role("textbox").fill("😀 I went to scool")
    button(first, "Check").click()
    expect(first.get_by_text("Check the spelling")).to_be_visible()
    assert "school" not in first.inner_text()
    expect(page.locator(".slip").first).to_be_in_viewport()
    assert_fits_and_passes_axe(page)
    first.get_by_role("textbox").fill("😀 i went to school.")
    button(first, "Check").click()
    expect(first.get_by_text("well done")).to_be_visible()

    second.get_by_text("Can you fix it?").click()
    button(second, "Show me").click()
    expect(second.get_by_text("she is from Peru")).to_be_visible()
    expect(second.get_by_text("A small word is missing")).to_be_visible()

    with page.context.new_page() as other_tab:
        other_tab.goto(f"{server.url}/progress/")
        button(other_tab, "Turn corrections off").click()
        expect(page.locator(".slip, .correction")).to_have_count(0)


def test_a_learner_who_is_stuck_gets_simpler_words_and_ideas_to_edit(page, server):
    open_chat(page, server)
    button(page, "Simpler").click()
    expect(page.get_by_text(f"Simply: {OPENING}")).to_be_visible()
    button(page, "Ideas").click()
    button(page, "I like pizza.").click()
    button(page, "My favourite is …").click()
    expect(box(page)).to_have_value("My favourite is ")
    assert_fits_and_passes_axe(page, ["light"])
    talk(page, "broken")
    expect(button(page, "I like pizza.")).to_be_hidden()
    button(page, "Simpler").click()
    expect(page.get_by_text("that did not work")).to_be_visible()
    talk(page, "unsafe")
    expect(page.locator("#stuck .quiet:visible")).to_have_text(["Listen"])


def test_a_reply_is_read_aloud_by_a_local_english_voice_or_not_at_all(page, server):
    page.add_init_script(VOICES)
    open_chat(page, server)
    button(page, "Listen").click()
    button(page, "Slower").click()
    page.evaluate("voices.pop()")
    button(page, "Listen").click()
    expect(page.locator("#stuck").get_by_text("no English voice")).to_be_visible()
    assert page.evaluate("spoken") == [[OPENING, "own", 1], [OPENING, "own", 0.65]]


def test_the_microphone_says_why_it_cannot_be_used(page, server):
    open_chat(page, server)
    button(page, "Speak").click()
    expect(page.get_by_text("I cannot use the microphone")).to_be_visible()
    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
    button(page, "Speak").click()
    expect(page.get_by_text("only on a safe (https) page")).to_be_visible()


def test_a_placement_chat_gives_a_range_and_then_goes_on_as_a_chat(page, server):
    page.goto(server.url)
    page.get_by_role("button", name="Find my level").click()
    expect(bubbles(page)).to_contain_text(["Tell me about you"])
    expect(button(page, "Ideas")).to_be_hidden()
    talk(page, "I like my cat.", "unsafe words", "I goed to the park.", "I like the big sea.")
    expect(bubbles(page).nth(4)).to_contain_text("Sorry, I can't help")
    expect(bubbles(page).last).to_contain_text("Your level may be from A1 to")
    talk(page, "Cats")
    expect(bubbles(page).last).to_have_text("You said: Cats")
    expect(page.locator(".slip")).to_have_count(0)
    page.goto(f"{server.url}/progress/")
    expect(page.locator(".big-level .badge")).to_have_text(["B1", "C1"])


def test_a_settled_estimate_suggests_one_step_once(page, server):
    open_chat(page, server)
    talk(page, ESSAY, ESSAY, ESSAY)
    expect(page.get_by_text("You write well for this level")).to_be_visible()
    button(page, "Try B1").click()
    expect(page.get_by_label("Level")).to_have_value("B1")
    talk(page, "Fine")
    expect(page.locator("#step")).to_be_hidden()

    page.goto(f"{server.url}/progress/")
    expect(page.locator(".big-level .badge")).to_have_text(["B2"])
    expect(page.locator(".chart .measured circle")).to_have_count(1)
    assert_fits_and_passes_axe(page)


def test_the_summary_has_the_corrections_and_leads_to_each_new_word(page, server):
    open_chat(page, server)
    talk(page, "teach ocean", "I goed to <b>scool</b>")
    expect(page.locator(".slip")).to_have_count(2)
    page.get_by_role("link", name="Finish").click()
    for line in ("I goed went to <b>school</b>", "I went to <b>scool school</b>"):
        expect(page.get_by_text(line)).to_be_visible()
    assert_fits_and_passes_axe(page)
    page.get_by_role("link", name="ocean").click()
    expect(page.get_by_role("dialog", name="ocean")).to_contain_text("the sense of ocean")


def test_a_teacher_sees_estimates_and_errors_and_turns_corrections_off(
    new_device, server, first_teacher
):
    class_page = first_teacher.post("/classes/new/", name="9C", level="1", time_zone="UTC").url
    teacher, learner = new_device(), new_device()
    teacher.goto(f"{server.url}/sign-in/teacher/")
    teacher.get_by_label("Username").fill("okafor")
    teacher.get_by_label("Password").fill(PASSWORD)
    button(teacher, "Sign in").click()
    teacher.goto(f"{class_page}code/")
    learner.goto(f"{server.url}/join/{teacher.locator('.poster .code').inner_text()}/")
    learner.get_by_label("Your name").fill("Mira")
    learner.get_by_role("button", name="Join").click()
    learner.goto(server.url)
    button(learner, "Start the chat").click()
    expect(bubbles(learner)).to_have_count(1)
    talk(learner, f"I goed home. {ESSAY}", "I goed out")
    expect(learner.locator(".slip")).to_have_count(2)

    teacher.get_by_role("link", name="Writing").click()
    expect(teacher.locator(".common")).to_contain_text("Irregular forms 2 times · 1 learner")
    expect(teacher.locator("tbody .badge")).to_have_text(["A2", "B1", "C1"])
    assert_fits_and_passes_axe(teacher, ["light"])
    teacher.get_by_role("link", name="Settings").click()
    teacher.get_by_label("Correct learners’ messages").uncheck()
    button(teacher, "Save").click()
    expect(learner.locator(".slip")).to_have_count(0)


def test_an_added_language_turns_the_page_around_but_not_its_english(new_device, own_server):
    catalogue = "locale/ar/LC_MESSAGES"
    shutil.copytree(files("django.conf") / catalogue, own_server.home / catalogue)
    page = new_device(locale="ar")
    open_chat(page, own_server.start())
    talk(page, "I goed home")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    bot, learner, _ = (line.bounding_box() for line in bubbles(page).all())
    assert learner["x"] < bot["x"]
    expect(tap(page, "home").get_by_text("the sense of home")).to_have_css("direction", "ltr")
    expect(bubbles(page).first).to_have_css("direction", "ltr")
    assert_fits_and_passes_axe(page, ["light"])
