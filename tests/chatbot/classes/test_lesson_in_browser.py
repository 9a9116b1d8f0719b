import re

from playwright.sync_api import expect

from tests.chatbot.harness import INVITATION, PASSWORD, assert_fits_and_passes_axe
from tests.chatbot.test_browser import bubbles, say

DESKTOP = {"width": 1100, "height": 800}


def press(page, name):
    """Each page that the lesson passes through is checked on the way out."""
    page.wait_for_load_state()
    assert_fits_and_passes_axe(page, ["light"])
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def test_a_teacher_runs_a_lesson_with_two_learners(new_device, server, first_teacher):
    teacher = new_device(viewport=DESKTOP, timezone_id="Europe/Madrid")
    mira, jose = new_device(), new_device()
    invitation = INVITATION.search(first_teacher.post("/school/invitations/").text)[0]
    teacher.goto(server.url + invitation)
    teacher.get_by_label("Your name").fill("Mr Berg")
    teacher.get_by_label("Username").fill("berg")
    teacher.get_by_label("Password", exact=True).fill(PASSWORD)
    teacher.get_by_label("Password confirmation").fill(PASSWORD)
    press(teacher, "Make my account")
    teacher.get_by_label("Name of the class").fill("7B")
    expect(teacher.get_by_label("Time zone")).to_have_value("Europe/Madrid")
    press(teacher, "Make the class")
    class_page = teacher.url

    press(teacher, "Add a class list")
    teacher.get_by_label("Or paste the list").fill("Name\tLevel\nDíaz, José\tb1\nMax\tZ9")
    press(teacher, "Preview")
    press(teacher, "Save 1 learner")
    card = teacher.locator(".sign-in-cards .code").inner_text()
    press(teacher, "Activities")
    press(teacher, "At the cafe")
    teacher.get_by_label("Turns").fill("2")
    press(teacher, "Save and try it")
    expect(bubbles(teacher)).to_have_count(1)
    press(teacher, "Back to the activity")
    press(teacher, "Give it to the class")
    press(teacher, "Class code")
    code = teacher.locator(".poster .code").inner_text()
    press(teacher, "Lesson")

    jose.goto(f"{server.url}/sign-in/#{card}")
    assert_fits_and_passes_axe(jose)
    jose.get_by_role("button", name="Sign in").click()
    press(jose, "At the cafe")
    expect(jose.get_by_label("Level")).to_have_value("A1")
    expect(jose.get_by_label("Level")).to_be_disabled()
    expect(bubbles(jose)).to_have_count(1)
    say(jose, "Two cakes, please")
    say(jose, "Thank you")
    expect(jose.locator("#goal")).to_contain_text("Done! 2 / 2", use_inner_text=True)
    expect(jose.locator("#goal-words .used")).to_contain_text(["cake"])
    expect(bubbles(jose)).to_have_count(5)
    press(jose, "This is a bad answer")

    mira.goto(server.url)
    press(mira, "Join a class")
    mira.get_by_label("Class code").fill(code.lower())
    press(mira, "Next")
    mira.get_by_label("Your name").fill("Mira")
    press(mira, "Join the class")
    press(mira, "OK, let’s talk")
    press(mira, "Start the chat")
    expect(mira.get_by_text("Your teacher can read this chat.")).to_be_visible()
    expect(bubbles(mira)).to_have_count(1)
    say(mira, "unsafe <i>words</i>")

    # The teacher's page has not been loaded again since before the learners came.
    rows, attention = teacher.locator("#rows tr"), teacher.locator("#attention")
    expect(rows).to_contain_text([re.compile("José Díaz.*Talking", re.S), "Mira"])
    expect(attention).to_contain_text("unsafe <i>words</i>")
    expect(attention).to_contain_text("José Díaz: Reported a reply")
    expect(teacher.locator("#activities")).to_contain_text("1 of 2 began, 1 done")
    expect(teacher).to_have_title(re.compile(r"^\(2\) 7B"))
    teacher.set_viewport_size({"width": 320, "height": 640})
    assert_fits_and_passes_axe(teacher)
    press(teacher, "Mark as seen")
    expect(attention).not_to_contain_text("Mira")

    teacher.get_by_label("Level of the class").select_option("B2")
    teacher.get_by_role("button", name="Set").click()
    expect(mira.get_by_label("Level")).to_have_value("B2")
    press(teacher, "Read the chat")
    expect(teacher.locator(".transcript")).to_contain_text("Two cakes, please")
    press(teacher, "José Díaz")
    expect(teacher.locator(".chart .measured circle")).not_to_have_count(0)

    teacher.goto(class_page)
    second_tab = teacher.context.new_page()
    second_tab.goto(class_page)
    second_tab.get_by_role("link", name="Mira", exact=True).click()
    press(second_tab, "Remove from the class")
    press(second_tab, "Remove")
    expect(rows).to_have_count(1)
    expect(bubbles(mira)).to_have_count(0)
    second_tab.get_by_role("button", name="Sign out").click()
    expect(teacher.get_by_role("heading", level=1)).to_have_text("Sign in as a teacher")
