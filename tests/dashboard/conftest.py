import pytest
from playwright.sync_api import expect, sync_playwright

from dashboard import pictures
from rig.processes import find_program
from tests.dashboard.serving import new_store, serving

PATIENCE_MS = 90_000
#: Keeps each drawing that the viewer shows, since the page's policy forbids reading a blob back.
NOTE_DRAWINGS = """
    const create = URL.createObjectURL;
    window.drawings = {};
    URL.createObjectURL = (blob) => { const url = create(blob); drawings[url] = blob; return url; };
"""


@pytest.fixture
def site(tmp_path):
    """A dashboard over an empty store, on SQLite."""
    with new_store(tmp_path) as database, serving(database) as served:
        yield served


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with new_store(tmp_path_factory.mktemp("site")) as database, serving(database) as served:
        yield served


@pytest.fixture
def site_on_each(database):
    """For the tests of queries: the same on each back end."""
    with serving(database) as served:
        yield served


@pytest.fixture
def no_live_delay(monkeypatch):
    """Every look at a live match reads it afresh."""
    monkeypatch.setattr(pictures, "LIVE_SECONDS", 1e-6)


# Playwright keeps an event loop running in this thread, so it mustn't outlast the module.
@pytest.fixture(scope="module")
def browser():
    program = find_program("chromium", "chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def complaints():
    """What the browser's console says. A test that expects something there takes it out."""
    said = []
    yield said
    assert said == []


@pytest.fixture
def page(browser, complaints, request):
    if "site" in request.fixturenames:  # started first, so that it stops only once the page has
        request.getfixturevalue("site")
    with browser.new_context(
        viewport={"width": 1_000, "height": 700}, locale="en-GB", timezone_id="Asia/Tokyo"
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(NOTE_DRAWINGS)
        context.on("console", lambda message: complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(str(error.error)))
        yield context.new_page()
