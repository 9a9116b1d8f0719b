import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from chatbot.benchmark.client import Learner
from tests.chatbot.harness import PATIENCE, Server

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


@pytest.fixture
def tab(server):
    return Learner(server).open_chat()


# Playwright keeps an event loop running in this thread, which Django's ORM and async tests
# object to. So it lasts for one module only.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(viewport=PHONE, reduced_motion="reduce") as context:
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        yield context.new_page()
    assert faults == []
