import shutil
import threading

import pytest
from werkzeug.serving import make_server

from tests.browser import chromium, watched_page
from tests.desk.course import OpenDesk, grade_course, make_course
from tests.desk.tab import Tab
from tests.handouts.support import made_once


@pytest.fixture(scope="session")
def graded_course(tmp_path_factory):
    def make(folder):
        with pytest.MonkeyPatch.context() as monkeypatch:
            monkeypatch.chdir(make_course(folder / "course"))
            grade_course(monkeypatch)

    return made_once(tmp_path_factory, "desk", make) / "course"


@pytest.fixture
def folder(graded_course, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded_course, tmp_path / "course"))
    return tmp_path / "course"


@pytest.fixture
def desk(folder):
    desk = OpenDesk(folder)
    yield desk
    desk.desk.report()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def server(desk):
    server = make_server("127.0.0.1", 0, desk.app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    yield server
    server.shutdown()
    thread.join()


@pytest.fixture
def tab(browser, server):
    home = f"http://127.0.0.1:{server.port}"
    with watched_page(browser, home) as page:
        yield Tab(page, home)
