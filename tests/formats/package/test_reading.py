import pytest

from grader.errors import InputError
from grader.formats.package.assignment import read_package_source
from tests.formats.package.packages import CASES, LEGACY, NEWER, cases, write_package
from tests.git_support import write_files

SCORING = "type: scoring\n"


def read(tmp_path, *package):
    return read_package_source(write_package(tmp_path, *package)).assignment()


@pytest.mark.parametrize(
    ("problem", "files", "said"),
    [
        ("validation: custom interactive", {}, "this problem is interactive"),
        (NEWER + "type: [scoring, multi-pass]", {}, "this problem is multi-pass"),
        (NEWER + "type: submit-answer", {}, "this problem is submit-answer"),
        ("type: scored", {}, "'scored' is neither"),
        ("validaton: custom", {}, "unknown field `validaton`"),
        ("limits:\n  memory: lots", {}, "`limits.memory`"),
        ("limits:\n  time_limit: nan", {}, "`limits.time_limit`"),
        ("name: x\n\tlimits: 1", {}, "problem.yaml, line 2: this is not valid YAML"),
        ("[" * 5000, {}, "not valid YAML"),
        ("validation: custom", {}, "has none in output_validators/"),
        ("validation: custom", {"output_validators/v.hs": ""}, "is in Haskell"),
        (
            "validator_flags: float_tolerance",
            {},
            "for sample/1, float_tolerance must be followed by a number",
        ),
        (
            "validation: custom",
            {"output_validators/v.py": "", "data/testdata.yaml": "output_validator_flags: {name: w}"},
            "no output validator 'w'",
        ),
        ("validator_flags: exact", {}, "no flag 'exact'"),
        (NEWER + "languages: [kotlin]", {}, "none can be graded here"),
        (LEGACY, {"data/secret/3.in": ""}, "3.ans is missing"),
        (LEGACY, {"data/3.in": ""}, "belongs under sample/ or secret/"),
        (SCORING + "grading:\n  objective: min", {}, "a lower score is better"),
        (SCORING, {"data/testdata.yaml": "grading: custom"}, "a custom grader"),
        (SCORING, {"data/testdata.yaml": "grader_flags: least"}, "no flag 'least'"),
        (SCORING, {"data/testdata.yaml": "range: 100"}, "must be two numbers"),
        (SCORING + "validation: custom score", {"output_validators/v.py": ""}, "Give it a range"),
        (NEWER + SCORING, {"data/secret/test_group.yaml": "max_score: unbounded"}, "Give it a max_score"),
        (NEWER + SCORING, {"data/secret/test_group.yaml": "require_pass: secret"}, "not an earlier group"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_what_cannot_be_used_is_named(tmp_path, problem, files, said):
    with pytest.raises(InputError) as refusal:
        read(tmp_path, problem, CASES | files)
    assert said in str(refusal.value)


def test_limits_have_the_usual_defaults(tmp_path):
    usual = read(tmp_path / "a", "limits:\n  # memory: 1\nsource:\n")
    given = read(tmp_path / "b", NEWER + "  memory: 300\n  output: 2\n")
    assert (usual.cpu_limit, usual.memory_limit, usual.cases[0].kept_bytes) == (None, 2048, 8 * 2**20)
    assert (given.cpu_limit, given.memory_limit, given.cases[0].kept_bytes) == (2, 300, 2 * 2**20)


def test_a_case_inherits_its_keys_and_may_have_its_own(tmp_path):
    files = {
        "data/test_group.yaml": "output_validator_args: [float_tolerance, {{eps}}]",
        "data/secret/2.yaml": "args: [010]\noutput_validator_args: []\nfull_feedback: true",
        "data/secret/2.files/in/extra.in": "x",
        "data/secret/.1.in": "",
        "data/invalid_input/1.in": "",
    }
    sample, first, second = read(tmp_path, NEWER + "constants: {eps: 1e-6}", CASES | files).cases
    assert sample.flags == first.flags == ("float_tolerance", "1e-6")
    assert (second.flags, second.args, second.files) == ((), ("010",), {"in/extra.in": b"x"})
    assert [case.hidden for case in (sample, first, second)] == [False, True, False]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_read_as_clean_ones(tmp_path, encoding):
    clean = read(tmp_path / "clean", NEWER)
    folder = write_package(tmp_path, NEWER)
    for path in folder.rglob("*.*"):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    saved = read_package_source(folder).assignment()
    assert (saved.cases, saved.cpu_limit) == (clean.cases, clean.cpu_limit)


def test_links_may_share_a_case(tmp_path):
    folder = write_package(tmp_path, LEGACY, cases({"sample/1": 4}))
    (folder / "data/secret").symlink_to("sample")
    assert [(case.name, case.stdin) for case in read_package_source(folder).assignment().cases] == [
        ("sample/1", "4\n"),
        ("secret/1", "4\n"),
    ]


@pytest.mark.parametrize(
    ("name", "target", "said"),
    [("3.in", "../../../canary", "leads out of the package"), ("loop", "..", "a folder that it lies in")],
)
def test_other_links_are_refused(tmp_path, name, target, said):
    folder = write_package(tmp_path)
    (tmp_path / "canary").write_text("private")
    (folder / "data/secret" / name).symlink_to(target)
    with pytest.raises(InputError, match=said):
        read_package_source(folder)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    folder = write_package(tmp_path)
    with (folder / "data/secret/1.in").open("wb") as file:
        file.truncate(2**32)
    with pytest.raises(InputError, match="limit of 64 MB"):
        read_package_source(folder)


@pytest.mark.parametrize(
    ("problem", "small", "large", "points"),
    [
        (NEWER, "{score: 30, aggregation: min}", "{score: 70, aggregation: min}", [30, 70]),
        (LEGACY, "{score: 3}", "{score: 7, require-pass: secret/a}", [3, 7]),
        (NEWER, "{score: 40}", "{aggregation: sum, require_pass: [secret/a]}", [40, 60]),
        (NEWER, "{score: 1, max_score: 2, aggregation: sum}", "{score: 5}", [2, 5]),
    ],
)
def test_scores_may_be_under_scoring(tmp_path, problem, small, large, points):
    files = cases({"secret/a/1": 1, "secret/a/2": 2, "secret/b/1": 3})
    files |= {
        "data/secret/a/testdata.yaml": f"scoring: {small}",
        "data/secret/b/testdata.yaml": f"scoring: {large}",
    }
    assert [check.points for check in read(tmp_path, problem + SCORING, files).checks[1:]] == points


def through_a_kit(source, folder):
    return read_package_source(write_files(folder, source.kit_files()) / source.handed_out_as)


def test_legacy_flags_may_be_a_map_that_names_a_validator(tmp_path):
    files = CASES | {
        "output_validators/one.py": "",
        "output_validators/two/main.py": "",
        "data/testdata.yaml": "output_validator_flags: {name: one, flags: a b}",
        "data/secret/testdata.yaml": "output_validator_flags:\n  name: two\ninput_validator_flags: {name: x}",
    }
    source = read_package_source(write_package(tmp_path, "validation: custom\nvalidator_flags: z", files))
    chosen = [(case.validator, case.flags) for case in source.problem.data.cases()]
    assert chosen == [("one", ("z", "a", "b")), ("two", ("z",)), ("two", ("z",))]
    [sample] = through_a_kit(source, tmp_path / "kit").problem.data.cases()
    assert (sample.validator, sample.flags) == chosen[0]


def test_python3numpy_is_python_with_numpy(tmp_path):
    files = CASES | {"include/python3numpy/given.py": ""}
    source = read_package_source(write_package(tmp_path, NEWER + "languages: [python3numpy]", files))
    for each in (source, through_a_kit(source, tmp_path / "kit")):
        assignment = each.assignment()
        assert (assignment.toolchain.language, assignment.packages) == (("python",), ("numpy",))
        assert (str(assignment.suggested), list(each.problem.choice.included["python"])) == (
            "double.py",
            ["given.py"],
        )
    assert read(tmp_path / "plain", NEWER).packages == ()
