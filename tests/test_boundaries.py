"""The rules in docs/internals/architecture.md that import-linter cannot state."""

import ast
import re

from tests.support import ROOT

SOURCE = ROOT / "grader"


def mentioning(pattern, suffixes=(".py",)):
    paths = (path for path in SOURCE.rglob("*") if path.suffix in suffixes)
    return {
        path.relative_to(SOURCE).as_posix() for path in paths if re.search(pattern, path.read_text("utf-8"))
    }


def test_only_assignments_know_about_mazes_and_labyrinths():
    knowing = mentioning(
        r"(?i)maze(?![-_]grader)|labyrinth", (".py", ".html", ".js", ".css", ".sh", ".yml", ".md")
    )
    assert {path for path in knowing if not path.startswith("assignments/")} == {
        "cli/draw.py",
        "cli/serve.py",
        "formats/catalogue.py",
    }


def test_only_solutions_import_the_references():
    assert {path.split("/")[-2] for path in mentioning(r"(?m)^\s*(from|import) reference\b")} == {"solutions"}


def test_only_the_command_line_and_reports_print():
    def prints(path):
        calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
        return any(ast.unparse(call.func) in ("print", "click.echo") for call in calls)

    assert {
        path.relative_to(SOURCE).parts[0]
        for path in SOURCE.rglob("*.py")
        if prints(path) and "solutions" not in path.parts
    } == {
        "cli",
        "reports",
    }


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
                assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}, (
                    page.name
                )
