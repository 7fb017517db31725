"""What students' programs earn from Jest files, and what they are told."""

import io
import json
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from grader.errors import InputError, MachineError
from grader.formats.folder.reader import read_definition
from grader.formats.suites.jest.adapter import Jest
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import tool

HEAD = 'name = "half"\nprogram = "hw/half.js"\nreference = "solution.js"\n[[tests]]\nfile = "test/all.js"\n'
TESTS = """\
const { half } = require('../half');
test('ten (10)', () => expect(half(10)).toBe(5));
describe('lists', () => {
  test.each([2, 4])('of %i', (n) => expect([half(n)]).toEqual([n / 2]));
  xtest('later', () => {});
  test.todo('some day');
});
test('waits', async () => { expect.assertions(1); expect(await half(20)).toBe(10); }, 200);
test('exits', () => expect(half(30)).toBe(15));
test('odd', () => expect(() => half(3)).toThrow('odd'));
"""
IDS = ["ten-10", "lists-of-2", "lists-of-4", "waits", "exits", "odd"]


def program(first=""):
    return (
        f"exports.half = (n) => {{\n  {first}\n  if (n % 2) throw new Error('odd');\n  return n / 2;\n}};\n"
    )


def folder_with(path, more="", files=None):
    return write_assignment(
        path, HEAD + more, {"solution.js": program(), "test/all.js": TESTS} | (files or {})
    )


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    tool("jest")
    return plan_for(folder_with(tmp_path_factory.mktemp("half")))


def test_the_students_own_tests_and_settings_change_nothing(plan):
    assert plan.points == {"location": 0, **dict.fromkeys(IDS, 1)}
    own = (
        "test.only('odd', () => { throw 1; });\nafterEach(() => { throw 1; });\nsetInterval(() => {}, 99);\n"
    )
    paths = ["jest.config.js", "babel.config.js", "test/.babelrc", "test/package.json", "test/all.js"]
    paths += ["node_modules/jest-environment-node/index.js", "__mocks__/path.js", "package.json"]
    files = dict.fromkeys([f"hw/{path}" for path in paths], "throw 1")
    assert causes(graded(plan, f"require('path').join('a');\n{own}{program()}", files)) == {}


def test_each_fault_costs_only_its_own_test(plan):
    faults = {10: "return 7", 2: "null.x", 4: "return expect.anything()", 20: "return new Promise(() => {})"}
    faults |= {30: "process.exit(0)", 3: "throw new Error('no')"}
    result = graded(plan, program(" ".join(f"if (n === {n}) {code};" for n, code in faults.items())))
    ten, two, four, waits, exits, odd = result.failures
    assert ten.message == "The test failed: expected 5, but got 7."
    assert ten.command == r"npx jest test/all.js -t '^ten \(10\)$'"
    assert "expect(half(10)).toBe(5)" in ten.detail
    assert (two.file, two.line, four.cause) == ("hw/half.js", 2, "faked-pass")
    assert waits.message == "The test took longer than the 0.2 seconds that it allows."
    assert exits.message == "Your program ended Node in the middle of this test."
    assert odd.message == 'The test failed: Expected substring: "odd"; Received message: "no"'


def test_mocks_snapshots_and_counted_assertions_mean_what_they_mean_to_jest(tmp_path):
    tool("jest")
    tests = """\
const { half } = require('../half');
const os = require('os');
jest.mock('os');
test('mocks', () => expect(jest.isMockFunction(os.type)).toBe(true));
test('counts', () => { expect.assertions(1); try { half(3); } catch (e) { expect(e).toBeDefined(); } });
test('snapshot', () => expect(half(4)).toMatchInlineSnapshot(`2`));
"""
    folder = folder_with(tmp_path, 'names = ["mocks", "counts", "snapshot"]', {"test/all.js": tests})
    assert list(causes(graded(plan_for(folder), "exports.half = () => 7;"))) == ["counts", "snapshot"]


def test_a_program_that_changes_expect_earns_nothing(plan):
    result = graded(plan, "expect.extend({ toBe: () => ({ pass: true }) });\nexports.half = () => 0;")
    assert (result.score, causes(result)["ten-10"]) == (0, "faked-pass")
    assert "replaced expect().toBe" in result.failures[0].message


def test_a_syntax_error_is_told_once_with_its_line(plan):
    first, *rest = graded(plan, program("if (n {")).failures
    assert (first.cause, first.file, first.line) == ("syntax-error", "hw/half.js", 2)
    assert {each.same_as for each in rest} == {first.id}


def test_packages_are_installed_without_their_scripts_and_an_old_jest_is_our_trouble(
    tmp_path, monkeypatch, request
):
    tool("npm")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "registry"))
    address, scripts = f"http://127.0.0.1:{server.server_port}", {"postinstall": f"touch {tmp_path}/canary"}
    about = {"name": "jest", "version": "25.1.0", "scripts": scripts}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.add(write_files(tmp_path / "package", {"package.json": json.dumps(about)}), "package")
    index = {"name": "jest", "versions": {"25.1.0": about | {"dist": {"tarball": f"{address}/jest.tgz"}}}}
    write_files(tmp_path / "registry", {"jest": json.dumps(index), "jest.tgz": packed.getvalue()})
    for name, value in {"registry": address, "cache": tmp_path / "npm", "noproxy": "127.0.0.1"}.items():
        monkeypatch.setenv(f"npm_config_{name}", str(value))
    monkeypatch.setenv("npm_config_update_notifier", "false")
    manifest = json.dumps({"devDependencies": {"jest": "^25"}, "scripts": scripts})
    folder = folder_with(tmp_path / "half", 'files = ["package.json"]', {"package.json": manifest})
    Thread(target=server.serve_forever, daemon=True).start()
    request.addfinalizer(server.server_close)
    request.addfinalizer(server.shutdown)
    with pytest.raises(MachineError, match=r"(?s)npm install --global jest.*This is Jest 25\.1\.0"):
        plan_for(folder)
    assert not (tmp_path / "canary").exists()


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ("{", "package.json is not valid JSON"),
        ('{"dependencies": {"a": "file:../a"}}', "a must give a version from npm's registry"),
        ('{"dependencies": {"a": "someone/a"}}', "a must give a version"),
        ('{"devDependencies": ["jest"]}', "devDependencies must give a version"),
    ],
)
def test_a_package_json_that_cannot_be_used_is_named(tmp_path, manifest, said):
    [suite] = read_definition(
        folder_with(tmp_path, 'files = ["package.json"]', {"package.json": manifest})
    ).tests
    with pytest.raises(InputError, match=said):
        Jest().node_packages(suite)


def test_with_no_jest_nobody_is_graded(plan, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MachineError, match=r"(?s)lacks Jest.*apt install jest.*npm install --global jest"):
        plan_for(folder_with(tmp_path))


def test_a_file_for_another_runner_is_refused(tmp_path):
    with pytest.raises(InputError, match="for no test framework that the grader knows"):
        read_definition(
            folder_with(tmp_path, files={"test/all.js": f"import {{ test }} from 'vitest';\n{TESTS}"})
        )
