import io
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from grader.assignments.maze.pictures.picture import draw
from grader.assignments.maze.upload.app import create_app
from tests.browser import PHONE, chromium, fits_the_screen, watched_page
from tests.support import ROOT, grade

MAZE = "(0, 0), (1, 0)\n(1, 0), (1, 1)\n(0, 0), (0, 1)\n"
expect.set_options(timeout=30_000)


@contextmanager
def serving():
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "serve", "--port", "0"],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        text=True,
        # A test run started in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            yield server, re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.kill()


@pytest.fixture(scope="module")
def address():
    with serving() as (_, address):
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    with watched_page(browser, address) as page:
        page.goto(address)
        yield page


def choose(page, data, name="mine.txt", kind="text/plain"):
    page.set_input_files("[name=maze]", {"name": name, "mimeType": kind, "buffer": data})


def post(data=MAZE, **fields):
    upload = io.BytesIO(data if isinstance(data, bytes) else data.encode())
    return create_app().test_client().post("/", data={"maze": (upload, "m.txt")} | fields)


def test_a_file_gets_its_picture_verdict_and_pdf(page):
    choose(page, MAZE.encode())
    expect(page.locator("h2")).to_have_text("A valid 2 by 2 maze")
    expect(page.locator("main")).to_contain_text("mine.txt: 3 links, where a 2 by 2 maze has 3.")
    assert page.locator("main img").evaluate("async image => (await image.decode(), image.naturalWidth)") > 0
    with page.expect_download() as download:
        page.click("text=Download PDF")
    assert download.value.suggested_filename == "mine.pdf"
    assert "A valid 2 by 2 maze" in PdfReader(download.value.path()).pages[0].extract_text()

    page.fill("[name=x]", "0")
    page.fill("[name=y]", "0")
    page.click("button")
    expect(page.locator("main li")).to_contain_text("not depth first")
    page.set_viewport_size(PHONE)
    assert fits_the_screen(page)
    page.emulate_media(media="print")
    assert page.locator("form:visible, .button:visible, main img:visible").count() == 1


def test_a_verdict_does_not_stay_beside_another_file(page):
    choose(page, MAZE.encode())
    expect(page.locator("h2")).to_have_text("A valid 2 by 2 maze")
    held = []
    page.route("**/", lambda route: held.append(route))
    choose(page, b"other", "other.txt")
    expect(page.locator("main")).to_have_text("Drawing…")


def test_a_second_maze_starts_afresh_and_the_chooser_alone_changes_nothing(page):
    page.fill("[name=x]", "1")
    page.fill("[name=y]", "1")
    choose(page, MAZE.encode())
    expect(page.locator("h2")).to_have_text("A valid 2 by 2 depth-first maze")
    with page.expect_file_chooser():
        page.click("[name=maze]")
    page.dispatch_event("[name=maze]", "cancel")
    expect(page.locator("h2")).to_have_text("A valid 2 by 2 depth-first maze")
    assert page.input_value("[name=maze]").endswith("mine.txt")
    choose(page, b"(0, 0), (1, 0)\n(1, 0), (1, 1)\n(1, 1), (0, 1)\n", "second.txt")
    expect(page.locator("h2")).to_have_text("A valid 2 by 2 maze")
    assert page.input_value("[name=x]") == ""


def test_a_fault_that_is_hard_to_see_is_named(page):
    first = page.locator("main li").first
    choose(page, MAZE.replace("), (", "),  (", 1).encode())
    expect(first).to_contain_text("with 2 spaces in a row")
    assert '"(0, 0),  (1, 0)"' in first.inner_text()
    choose(page, MAZE.replace("1", "2").replace("0", "1").encode())
    expect(first).to_contain_text("The cells are numbered from 1.")
    choose(page, b"\xff\xd8\xff" * 200_000, "photo.jpg", "image/jpeg")
    expect(page.locator("main p")).to_contain_text("This is a picture.")
    choose(page, f"Ο λαβύρινθος 2 0 0 1\n{MAZE}".encode())
    expect(page.locator("main")).to_contain_text('reads "Ο λαβύρινθος 2 0 0 1"')
    with page.expect_download() as download:
        page.click("text=Download PDF")
    assert 'reads "[Greek text] 2 0 0 1"' in PdfReader(download.value.path()).pages[0].extract_text()


@pytest.mark.parametrize(
    ("data", "fields", "said"),
    [
        (b"", {}, "The file is empty"),
        (b"\r\n", {"x": 3, "y": 3}, "The file is empty"),
        (MAZE.encode("utf-8-sig"), {}, "byte-order mark"),
        (MAZE.encode("utf-16"), {}, "saved as UTF-16"),
        (MAZE.replace("\n", "\r").encode(), {}, "Lines end in"),
        (f"{MAZE}\x1a".encode(), {}, "Ctrl-Z"),
        (draw(MAZE.encode()).png(), {}, "This is a picture"),
        (draw(MAZE.encode()).svg(), {}, "This is a picture"),
        (MAZE[:30].encode(), {}, "2 links, where a 2 by 2 maze has 3."),
        (MAZE.replace(" ", "\xa0", 1).encode(), {}, "with the character NO-BREAK SPACE"),
        (MAZE.replace("1", "2").replace("0", "1").encode(), {"x": 2, "y": 2, "n": 2}, "numbered from 1"),
    ],
    ids=["empty", "start", "bom", "utf-16", "cr", "ctrl-z", "png", "svg", "short", "no-break", "from-one"],
)
def test_a_file_that_would_lose_marks_is_told_the_cause(data, fields, said):
    page = post(data, **fields).text
    assert said in page
    assert "verdict good" not in page


def test_a_file_that_would_lose_none_is_valid():
    for reply in (post(b"", n=1), post(MAZE.replace("\n", " \r\n"))):
        assert "verdict good" in reply.text


def test_a_file_can_be_dropped_anywhere(page):
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "dropped.txt"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    page.evaluate(drop, MAZE + "(0, 1), (1, 0)\n")
    expect(page.locator("main")).to_contain_text("1 link jumps: (0, 1) to (1, 0), on line 4.")


def test_a_malformed_or_oversized_file_gets_a_message(page):
    choose(page, b"<img src=x onerror=alert(1)>")
    expect(page.locator("main p")).to_have_text(
        'Line 1 reads "<img src=x onerror=alert(1)>". Each line must have the form (5, 2), (6, 2).'
    )
    choose(page, b"\n" * 600_000, "large.txt")
    expect(page.locator("main p")).to_contain_text("limit of 500 kB")


def test_an_oversized_upload_is_refused_before_it_is_sent(address):
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=30)) as connection:
        connection.request("POST", "/", headers={"Content-Length": "600000"})
        assert connection.getresponse().status == 413


def test_the_largest_upload_never_touches_the_disk(monkeypatch):
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _: pytest.fail("written to disk"))
    assert "A valid 2 by 2 maze" in post(MAZE.ljust(500_000)).text
    assert "limit of 500 kB" in post(MAZE.ljust(500_001)).text
    assert post(MAZE.ljust(600_000)).status_code == 413


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"maze": ""}, "Choose a maze file first."),
        ({"x": "1"}, "Give both the x and the y"),
        ({"x": "one", "y": "1"}, "x must be a whole number"),
        ({"x": "5", "y": "1"}, "outside the 2 by 2 grid"),
        ({"n": "100000"}, "n must be from 1 to 100."),
    ],
)
def test_a_wrong_field_is_named(fields, message):
    reply = post(**fields)
    assert reply.status_code == 400
    assert message in reply.text


def test_a_port_in_use_is_one_message(address):
    done = grade("serve", "--port", urlsplit(address).port, cwd=ROOT, timeout=60)
    assert done.returncode == 2
    assert done.stderr.endswith("Address already in use. Try another --port or --host.\n")


def test_ctrl_c_ends_it_with_130():
    with serving() as (server, address), closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request("GET", "/")
        assert connection.getresponse().status == 200
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 130
