from playwright.sync_api import expect

from tests.chatbot.classes.test_lesson_in_browser import DESKTOP, press
from tests.chatbot.harness import assert_fits_and_passes_axe
from tests.dialogues import as_file, made_up


def test_a_researcher_gets_a_report_from_a_rater_who_uses_the_keyboard(
    new_device, server, first_teacher
):
    owner, rater = new_device(viewport=DESKTOP), new_device()
    cookies = first_teacher.http.cookies.items()
    owner.context.add_cookies([{"name": n, "value": v, "url": server.url} for n, v in cookies])
    owner.goto(f"{server.url}/studies/new/")
    owner.get_by_label("Name", exact=True).fill("Pilot")
    dialogues = as_file(made_up(1, ["A1", "C1"], ["adaptive"]))
    file = {"name": "chats.jsonl", "mimeType": "text/plain", "buffer": dialogues}
    owner.get_by_label("Dialogues").set_input_files(file)
    owner.get_by_label("Raters", exact=True).fill("Ada\nBen\nCy")
    press(owner, "Make the study")

    rater.goto(owner.get_by_label("Ada").input_value())
    press(rater, "Rate the next dialogue")
    expect(rater.locator("fieldset").first).to_be_focused()
    rater.keyboard.press("y")
    expect(rater.get_by_role("status")).to_have_text("Saved")
    rater.reload()
    expect(rater.locator(":checked")).to_have_count(3)
    assert_fits_and_passes_axe(rater)
    rater.context.set_offline(True)
    for key in ("x", "ArrowUp", "g", "Enter", "3", "3"):
        rater.keyboard.press(key)
    expect(rater.get_by_text("not saved yet")).to_be_visible()
    expect(rater.get_by_label("B1/B2")).to_be_checked()
    rater.keyboard.press("Enter")
    rater.context.set_offline(False)
    expect(rater.get_by_text("1 of 2 rated")).to_be_visible()
    expect(rater.locator("fieldset").first).to_be_focused()
    for key in ("y", "y", "1", "Enter"):
        rater.keyboard.press(key)
    expect(rater.get_by_text("You have rated them all")).to_be_visible()

    press(owner, "Report")
    expect(owner.locator("[data-label='Sensible %']")).to_contain_text("75.0")
    assert owner.locator(".violins").first.evaluate("image => image.decode().then(() => true)")
    press(owner, "Lab")
    owner.get_by_label("A text").fill("Hello")
    press(owner, "Grade it")
    # The scripted bot has no word list.
    expect(owner.get_by_text("This failed")).to_be_visible()
