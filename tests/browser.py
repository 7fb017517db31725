"""Headless Chromium, for the tests of pages."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support import tool

LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}

_NO_BACKGROUND_NETWORKING = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium():
    path = shutil.which("chromium-headless-shell") or tool("chromium")  # the shell is quicker
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_NO_BACKGROUND_NETWORKING)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, home):
    """A page that fails its test on a dialog, a script error, or a request for anything outside `home`."""
    page = browser.new_page(viewport=LAPTOP)
    surprises = []

    def note_request(request):
        if not request.url.startswith((home, "data:")):
            surprises.append(request.url)

    def note_dialog(dialog):
        surprises.append(dialog.message)
        dialog.dismiss()

    page.on("request", note_request)
    page.on("dialog", note_dialog)
    page.on("pageerror", lambda error: surprises.append(error))
    yield page
    page.close()
    assert surprises == []


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
