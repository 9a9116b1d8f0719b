import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from chatbot.benchmark.client import Learner, wait_for
from chatbot.jobs import Jobs
from tests.chatbot.harness import INVITATION, PASSWORD, PATIENCE, Server
from tests.chatbot.school import make_class

PHONE = {"width": 375, "height": 740}


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, so a test must not stop it or leave a reply on hold."""
    with Server(tmp_path_factory.mktemp("home")) as shared:
        yield shared.start()


@pytest.fixture
def own_server(tmp_path):
    """Not started yet."""
    with Server(tmp_path) as unstarted:
        yield unstarted


@pytest.fixture(scope="session")
def first_teacher(server):
    """On the shared server, made from the link that it printed."""
    teacher = Learner(server)
    link = wait_for(lambda: INVITATION.search(server.log))[0]
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    teacher.post(link, name="Ms Okafor", username="okafor", **passwords).raise_for_status()
    return teacher


@pytest.fixture
def classroom(db):
    return make_class()


@pytest.fixture
def real_jobs(bot, monkeypatch):
    monkeypatch.setattr("chatbot.dispatch._jobs", Jobs(bot))


@pytest.fixture
def tab(server):
    return Learner(server).open_chat()


@pytest.fixture(scope="module")
def browser_arguments():
    return []


# Playwright keeps an event loop running in this thread, which Django's ORM and async tests
# object to. So it lasts for one module only.
@pytest.fixture(scope="module")
def browser(browser_arguments):
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=browser_arguments)


@pytest.fixture
def new_device(browser):
    """Gives a page with cookies of its own."""
    faults = []

    def open_page(**options):
        options = {"viewport": PHONE, "reduced_motion": "reduce"} | options
        context = contexts.enter_context(browser.new_context(**options))
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        return context.new_page()

    with ExitStack() as contexts:
        yield open_page
    assert faults == []


@pytest.fixture
def page(new_device):
    return new_device()
