import shutil
from contextlib import closing

import pytest

from grader.errors import InputError
from grader.formats.folder.assignment import read_folder_source
from grader.pipeline import grade_submission
from grader.pool import LocalPool
from tests.formats.folder.folders import DATA, DOUBLE, HEAD, case, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import tree

TOML = HEAD + 'module = "checks.py"\n'
HIDDEN = case("hidden", 1, 'hidden = true\nanswer_file = "tables/hidden.txt"')
SECRETS = (
    "notes.txt",
    "roster.csv",
    "grade.toml",
    "tables/hidden.txt",
    "tables/.key",
    "samples/right/a/a.py",
)


def test_data_is_read_in_another_process_without_the_folder_and_in_the_kit(tmp_path):
    plan = plan_for(write_assignment(tmp_path / "own", TOML, DATA))
    shutil.rmtree(tmp_path / "own")
    assert {each.stdin for each in plan.cases} == {"3", "5", "8"}
    with closing(LocalPool(1)) as pool:
        assert pool.call(grade_submission, plan, tree({"hw/double.py": DOUBLE})).score == 5
    kit = plan_for(write_files(tmp_path / "kit", plan.source.kit_files()) / "assignment")
    assert graded(kit, DOUBLE).score == 5


def test_corrected_data_is_another_assignment(tmp_path):
    before = plan_for(write_assignment(tmp_path, TOML, DATA))
    assert plan_for(write_files(tmp_path, {"notes.txt": "new"})).identity() == before.identity()
    after = plan_for(write_files(tmp_path, {"tables/factor.txt": "3"}))
    assert after.identity() != before.identity()
    assert after.draws.file_name != before.draws.file_name
    assert [graded(plan, DOUBLE).score for plan in (before, after)] == [5, 0]


@pytest.mark.parametrize(
    ("code", "taken"),
    [
        ("load('a.txt')", {"a.txt"}),
        ("os.path.dirname(__file__) + '/tables/b.txt'", {"tables/b.txt"}),
        ("os.path.join(HERE, 'tables', 'b.txt')", {"tables/b.txt"}),
        ("HERE / 'tables' / f'b{n}.txt'", {"tables/b.txt"}),
        ("(HERE / 'tables').iterdir()", {"tables/b.txt", "tables/c.txt"}),
        ("Path(__file__).with_suffix('.json')", {"checks.json"}),
        ("Case(['notes.txt'], files={'notes.txt': load('a.txt')}), run.files['notes.txt']", {"a.txt"}),
        ("'tables', HERE / f'{name}.txt'", set()),
        ("HERE / 'solution.py', HERE / 'samples', HERE / 'assignment.toml', 'tables/hidden.txt'", set()),
        ("HERE.glob('*.csv'), HERE.glob('*.toml'), HERE.rglob('*.py'), HERE / 'link'", set()),
    ],
)
def test_only_what_the_module_names_and_no_secret_reaches_the_kit(tmp_path, code, taken):
    files = dict.fromkeys((*SECRETS, "a.txt", "checks.json", "tables/b.txt", "tables/c.txt"), "2\n")
    write_assignment(tmp_path, TOML + HIDDEN, files | {"checks.py": f"__file__\n{code}"})
    (tmp_path / "link").symlink_to("solution.py")
    kit = read_folder_source(tmp_path, [tmp_path / "roster.csv"]).kit_files()
    assert {name.removeprefix("assignment/") for name in kit} == {"assignment.toml", "checks.py", *taken}


def test_a_name_that_is_computed_must_be_listed(tmp_path):
    files = DATA | {"checks.py": DATA["checks.py"].replace('"numbers.txt"', '"NUMBERS.TXT".lower()')}
    with pytest.raises(InputError, match=r"no file numbers.txt\. .* list it under `data`"):
        plan_for(write_assignment(tmp_path, TOML, files))
    assert len(plan_for(write_assignment(tmp_path, TOML + 'data = ["numbers.txt"]', files)).cases) == 3
    with pytest.raises(InputError, match=r"data: solution.py would give solution\.py away"):
        plan_for(write_assignment(tmp_path, TOML + 'data = ["solution.py"]', files))
