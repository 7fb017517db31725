"""Takes the manual's pictures from the sample class. Run `python -m docs.pictures` after changing a page."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect

from tests.browser import chromium

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "run-a-class"
GRADE = [sys.executable, "-m", "grader"]
RUBRIC = 'rubric = [{ id = "style", title = "Readable code", points = 10 }]\n'


def take_the_class_report(page: Page, folder: Path) -> None:
    page.set_viewport_size({"width": 1200, "height": 830})
    page.goto((folder / "grades" / "index.html").as_uri())
    page.screenshot(path=PICTURES / "class-report.png")


def take_the_desk(page: Page, address: str) -> None:
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto(f"{address}&q=last+link")
    page.get_by_text("Sample: last link missing").click()
    page.get_by_label("Add a comment").fill("Look at the slice in your last loop.")
    page.get_by_label("Readable code").click()
    expect(page.locator("#status")).to_have_text("Saved")
    page.keyboard.type("8")
    page.screenshot(path=PICTURES / "desk.png")


@contextmanager
def open_desk(folder: Path) -> Iterator[str]:
    (folder / "grade.toml").write_text(RUBRIC)
    command = [*GRADE, "review", "--no-browser", "--by", "Sample TA"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as desk:
        assert desk.stdout
        try:
            yield desk.stdout.readline().split()[-1]
        finally:
            desk.terminate()


def main() -> None:
    with TemporaryDirectory() as scratch, chromium() as browser:
        folder, page = Path(scratch), browser.new_page()
        roster = ROOT / "student_repos" / "roster.csv"
        subprocess.run([*GRADE, "--roster", roster], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        take_the_class_report(page, folder)
        with open_desk(folder) as address:
            take_the_desk(page, address)


if __name__ == "__main__":
    main()
