"""Feedback in other languages: the catalogues, and each command that writes to a student."""

import json
import re
from zipfile import ZipFile

import pytest

from grader.errors import InputError
from grader.reasons import hint, reason, sentence
from grader.reasons.translation import SHIPPED_LOCALES, fields_in, find_catalogue, messages, read_catalogue
from tests.formats.folder.folders import DOUBLE, HEAD, case, write_assignment
from tests.git_support import git, make_repo, write_files
from tests.support import grade

SHIPPED = ("el", "pt")
POLISH = """
msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && n%100/10!=1 ? 1 : 2);\\n"

msgctxt "feedback.cases"
msgid "An earlier wording"
msgid_plural "An earlier wording"
msgstr[0] "{count:,} przypadek"
msgstr[1] "{count:,} przypadki"
msgstr[2] "{count:,} przypadków"

msgctxt "feedback.mark"
msgid "Mark:"
msgstr "Ocena końcowa:"
"""


def said(catalogue, code, **values):
    with catalogue.in_use():
        return sentence(reason(code, **values))


def forms(texts):
    return [texts] if isinstance(texts, str) else texts


@pytest.mark.parametrize("locale", SHIPPED)
def test_every_sentence_is_translated_with_all_its_values(locale):
    """If this fails, run `grade translate LOCALE grader/reasons/locales`, and fill in what it adds."""
    assert find_catalogue(locale).missing == []
    translated = {
        each.context: each for each in read_catalogue((SHIPPED_LOCALES / f"{locale}.po").read_bytes())
    }
    for context, english in messages().items():
        assert fields_in(*forms(translated[context].string)) == fields_in(*forms(english)), context


def test_numbers_lists_plurals_and_hints_follow_the_language_but_staff_read_english():
    greek = find_catalogue("el")
    assert [said(greek, "feedback.cases", count=n) for n in (1, 1200)] == ["1 περίπτωση", "1.200 περιπτώσεις"]
    assert said(greek, "compare.tolerance", amount=0.5).endswith("κατά 0,5.")
    assert said(greek, "feedback.also-fails", checks=("a", "b", "c")).endswith("a, b και c.")
    assert "1,5 δευτερόλεπτα" in said(greek, "ending.cpu-limit", who="", count=1.5)
    hidden = reason("hidden.case", what=reason("hidden.crash"))
    with greek.in_use():
        assert hint(hidden).startswith("Σκεφτείτε")
        assert sentence(hidden, "staff") == str(hidden) == "On a hidden case, your program crashes."
    assert sentence(hidden) == str(hidden)


@pytest.mark.parametrize(
    ("name", "language"), [("pt_BR", "pt"), (" EL ", "el"), ("en-GB", "en"), (None, "en")]
)
def test_a_locale_as_people_write_it(name, language):
    assert find_catalogue(name).language == language


@pytest.mark.parametrize(("name", "why"), [("fr", "only el, en and pt"), ("../el", "no language's code")])
def test_an_unknown_locale(name, why):
    with pytest.raises(InputError, match=why):
        find_catalogue(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_own_catalogue_has_its_own_plurals_and_outlasts_a_rewording(tmp_path, encoding):
    (tmp_path / "pl.po").write_bytes(POLISH.replace("\n", "\r\n").encode(encoding))
    polish = find_catalogue("pl", tmp_path)
    counts = [said(polish, "feedback.cases", count=count) for count in (1, 22, 25)]
    assert counts == ["1 przypadek", "22 przypadki", "25 przypadków"]
    assert said(polish, "feedback.checks") == "Checks"


@pytest.mark.parametrize("text", ["{other}", "{ref.__class__}", "{ref:>999999999}", "{ref", "{}"])
def test_a_translation_that_does_not_fit_is_said_in_english(tmp_path, text):
    (tmp_path / "pl.po").write_text(f'msgctxt "class.ref"\nmsgid "x"\nmsgstr "{text}"\n')
    assert said(find_catalogue("pl", tmp_path), "class.ref", ref="v1").startswith("v1 was graded")


def test_a_file_that_is_no_catalogue(tmp_path):
    (tmp_path / "pl.po").write_text("id,name\n")
    with pytest.raises(InputError, match=r"pl\.po is not a gettext catalogue"):
        find_catalogue("pl", tmp_path)


def test_translate_begins_a_catalogue_and_never_loses_what_was_written(tmp_path):
    path = tmp_path / "translations/pl.po"
    assert f"{len(messages()):,} sentences to translate" in grade("translate", "pl", cwd=tmp_path).stdout
    assert "nplurals=3" in path.read_text()
    unfit, gone = (
        f'msgctxt "{code}"\nmsgid "{code}"\nmsgstr "{{{code}}}"\n\n' for code in ("class.ref", "a.b")
    )
    path.write_text(f"{POLISH}\n{unfit}{gone}")
    assert f"{len(messages()) - 2:,} sentences" in grade("translate", "pl", cwd=tmp_path).stdout
    assert all(each in path.read_text() for each in ("przypadków", "{class.ref}", "#, fuzzy", "{a.b}"))


@pytest.fixture
def course(tmp_path):
    write_assignment(tmp_path / "double", HEAD + case("one", 1) + case("two", 2))
    for student in ("s1", "s2", "s3"):
        make_repo(tmp_path / student, {"hw/double.py": "print(2)\n"})
    return write_files(
        tmp_path,
        {
            "grade.toml": 'assignment = "double"\nroster = "roster.csv"\ntranslations = "own"',
            "roster.csv": "id,repo,locale\ns1,s1,\ns2,s2,pt-BR\ns3,s3,pl\n",
            "own/pl.po": POLISH,
        },
    )


def test_each_student_reads_their_own_language_and_nothing_stored_depends_on_it(course):
    out = course / "grades"

    def marks():
        return [re.search(r".*\d / 2", (out / f"feedback/s{n}.txt").read_text())[0] for n in (1, 2, 3)]

    def stored():
        paths = (out / "results.json", out / "findings.json", out / "grades.csv", out / "index.html")
        return [path.read_bytes() for path in paths], {
            path: path.stat().st_ino for path in out.glob(".cache/*")
        }

    assert "sentences of pl have no translation" in grade(cwd=course).stderr
    assert marks() == ["Mark: 1 / 2", "Nota: 1 / 2", "Ocena końcowa: 1 / 2"]
    before = stored()
    assert grade("--locale", "el", cwd=course).returncode == 0
    assert (marks()[0], stored()) == ("Βαθμός: 1 / 2", before)
    assert '<html lang="el">' in (out / "feedback/s1.html").read_text()

    for student in ("s1", "s3"):  # from elsewhere, with neither the flag nor the settings
        assert grade("mark", student, "--adjust", 0.5, "--out", out, cwd=course / "double").returncode == 0
    assert marks() == ["Βαθμός: 1,5 / 2", "Nota: 1 / 2", "Ocena końcowa: 1.5 / 2"]

    assert grade("publish", "--send", cwd=course).returncode == 0
    assert "## Βαθμός: 1,5 / 2" in git(course / "s1", "show", "feedback:double.md")
    sheet = "Identifier,Full name,ID number,Grade,Maximum Grade\nParticipant 7,Sample,s1,,2.00\n"
    write_files(course, {"sheet.csv": sheet})
    grade(
        "export", "moodle-feedback", "--gradebook", "sheet.csv", "-o", "f.zip", "--locale", "pt", cwd=course
    )
    with ZipFile(course / "f.zip") as archive:
        assert "O que corrigir" in archive.read(archive.namelist()[0]).decode()
    assert grade("mark", "s1", "--locale", "en", cwd=course).returncode == 0
    assert marks()[:2] == ["Mark: 1.5 / 2", "Nota: 1 / 2"]


def test_an_unknown_locale_stops_the_run_before_it_begins(course):
    write_files(course, {"roster.csv": "id,repo,locale\ns1,s1,fr\n"})
    done = grade(cwd=course)
    assert (done.returncode, "for s1: There is no translation for the locale fr" in done.stderr) == (2, True)
    assert not (course / "grades/results.json").exists()


def test_check_and_the_pipelines_speak_the_language_but_json_stays_english(course):
    files = ("--json", "r.json", "--junit", "r.xml", "--gradescope", "g.json")
    on_github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(course / "summary.md")}
    done = grade("check", "s1", "--locale", "el", *files, cwd=course, env=on_github)
    gradescope = json.dumps(json.loads((course / "g.json").read_bytes()), ensure_ascii=False)
    told = [done.stdout, gradescope, *((course / name).read_text() for name in ("r.xml", "summary.md"))]
    assert all("δεν είναι η αναμενόμενη" in text and "expected" not in text for text in told)
    assert "is not as expected" in (course / "r.json").read_text()


def test_the_kit_carries_the_language_and_an_own_catalogue(course):
    make_repo(course / "template", {"hw/double.py": DOUBLE})
    assert grade("init", "github", "template", "--locale", "pt", cwd=course).returncode == 0
    assert "O verificador da disciplina" in (course / "template/.grader/README.md").read_text()
    with ZipFile(next(course.glob("template/.grader/*.whl"))) as wheel:
        wheel.extractall(course / "kit")
    for options, word in [((), "Nota:"), (("--locale", "pl"), "Ocena końcowa:")]:
        done = grade(
            "check", *options, cwd=course / "s1", env={"PYTHONPATH": str(course / "kit")}, fresh=True
        )
        assert word in done.stdout, done.stderr
