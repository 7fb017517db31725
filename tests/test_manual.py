"""The manual says what the code does, and leads to all its pages."""

import re
from dataclasses import dataclass

import msgspec.inspect
import pytest

from docs import generate
from grader import api
from grader.cli.main import Commands
from grader.model.results import CheckResult, Results, StudentResult
from tests.git_support import write_files
from tests.support import ROOT, grade, tool

DOCS = ROOT / "docs"


def names_in(page):
    """Every word that the page writes as code."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", (DOCS / page).read_text("utf-8")))))


@pytest.mark.parametrize("path", generate.PAGES, ids=lambda path: path.name)
def test_the_tables_of_keys_are_current(path):
    page = path.read_text("utf-8")
    assert "<!-- keys of " in page
    assert page == generate.with_current_tables(page), "Run `python docs/generate.py`."


def test_a_row_gives_the_flag_and_the_default():
    table = generate.with_current_tables("<!-- keys of Settings -->\nstale\n<!-- end -->")
    assert '| `out`* | `"grades"` |' in table
    assert "| `warm` | `true` |" in table
    assert "stale" not in table


def test_a_key_cannot_be_added_without_its_meaning(monkeypatch):
    monkeypatch.setitem(generate._SCHEMAS, "Undescribed", Undescribed)
    with pytest.raises(ValueError, match=r"Undescribed\.colour needs a docstring"):
        generate.with_current_tables("<!-- keys of Undescribed -->\n<!-- end -->")


@dataclass
class Undescribed:
    size: int = 1
    """How large."""
    colour: str = ""


def test_every_command_is_listed():
    page = (DOCS / "reference/commands.md").read_text("utf-8")
    assert set(re.findall(r"(?m)^\| `grade (\w+)", page)) == set(Commands().list_commands(None))


def test_every_field_of_the_results_is_explained():
    stored = {
        field.name
        for record in (Results, StudentResult, CheckResult)
        for field in msgspec.inspect.type_info(record).fields
    }
    assert stored - names_in("reference/results.md") == set()


def test_every_name_of_the_api_is_explained():
    assert set(api.__all__) - names_in("reference/python-api.md") == set()


def test_the_index_leads_to_every_page():
    linked = set(re.findall(r"\]\(([\w./-]+\.md)", (DOCS / "README.md").read_text("utf-8")))
    assert {page.relative_to(DOCS).as_posix() for page in DOCS.glob("*/*.md")} - linked == set()


def test_the_example_of_a_node_test_file_holds(tmp_path):
    tool("node")
    page = (DOCS / "set-work/javascript-tests.md").read_text("utf-8")
    write_files(tmp_path, dict(re.findall(r"`(half/\S+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL)))
    done = grade("verify", "half", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
