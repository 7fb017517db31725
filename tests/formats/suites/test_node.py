"""What students' programs earn from `node:test` files, and what they are told."""

import shlex
import subprocess
from zipfile import ZipFile

import pytest

from grader.errors import InputError
from grader.pipeline import grade_submission
from grader.reports.outline import faults
from grader.storage import to_json
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import grade, tool, tree

HEAD = 'name = "half"\nprogram = "hw/half.js"\nreference = "solution.js"\ncpu_limit = 1\n'
TESTS = '[[tests]]\nfile = "test/half.test.js"\n'
VISIBLE = """\
const { half } = require('../half.js');
const test = require('node:test');
const assert = require('node:assert/strict');

test('ten (10)', () => assert.equal(half(10), 5));
test.describe('signs', () => {
  for (const n of [2, -2]) test.it('keeps it', async () => assert.deepEqual([await half(n)], [n / 2]));
  test.it.skip('later', () => {});
  test.it.todo('some day', () => assert.fail());
});
test('steps', async (t) => {
  await t.test('twenty', (t) => t.assert.strictEqual(half(20), 10));
  await t.test('forty', (t, done) => done(half(40) !== 20));
  assert.equal(half(60), 30);
});
test('odd', () => assert.throws(() => half(3), RangeError));
"""
SECRET = """\
import test from 'node:test';
import assert from 'node:assert';
import { half } from './half.js';
test('secret', () => assert.strictEqual(half(8642), 4321));
"""
IDS = ["ten-10", "signs-keeps-it", "signs-keeps-it-2", "steps-twenty", "steps-forty", "odd", "hidden-test-1"]


def program(first="", export="exports.half ="):
    return f"{export} (n) => {{\n  {first}\n  if (n % 2) throw new RangeError();\n  return n / 2;\n}};\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    tool("node")
    toml = f'{HEAD}{TESTS}[[tests]]\nfile = "secret.mjs"\nhidden = true\n'
    files = {"solution.js": program(), "test/half.test.js": VISIBLE, "secret.mjs": SECRET}
    return write_assignment(tmp_path_factory.mktemp("half"), toml, files)


@pytest.fixture(scope="module")
def plan(folder):
    return plan_for(folder)


def test_each_innermost_test_earns_a_point_whatever_else_the_student_hands_in(plan):
    assert plan.points == {"location": 0, **dict.fromkeys(IDS, 1)}
    own_test = "import test from 'node:test';\ntest('odd', () => { throw 1; });\nsetInterval(() => {}, 99);\n"
    manifest = '{"type": "module", "scripts": {"test": "exit 1"}}'
    files = dict.fromkeys(["package.json", "hw/package.json", "hw/test/package.json"], manifest)
    files |= {"hw/test/half.test.js": "", "hw/secret.mjs": "throw 1"}
    result = graded(plan, own_test + program(export="export const half ="), files)
    assert (result.score, result.cases_run, causes(result)) == (7, 7, {})


def test_a_program_under_another_name_is_imported(plan):
    result = grade_submission(plan, tree({"Half.js": program()}))
    assert (result.score, list(causes(result))) == (7, ["location"])


def test_a_failure_has_its_values_its_line_and_a_command_that_repeats_it(plan, tmp_path):
    source = program("if ([10, 20, 60].includes(n) || n > 99) return 7; if (Math.abs(n) === 2) null.x;")
    result = graded(plan, source)
    ten, sign, same, twenty, forty, hidden = result.failures
    assert (ten.title, ten.message) == (
        "test/half.test.js::ten (10)",
        "The test failed: expected 5, but got 7.",
    )
    assert "assert.equal(half(10), 5)" in ten.detail
    assert (sign.file, sign.line, same.same_as) == ("hw/half.js", 2, sign.id)
    assert "TypeError" in sign.message
    assert "expected 30, but got 7" in forty.message  # the group's own assertion costs its last test
    assert hidden.message == "On a hidden case, your program gives a wrong answer."
    assert not [word for word in ("secret", "8642", "4321") if word in to_json(result)]

    write_files(tmp_path, {"half.js": source, "test/half.test.js": VISIBLE})
    for failure, said, other in ((ten, "7 !== 5", "7 !== 10"), (twenty, "7 !== 10", "7 !== 5")):
        again = subprocess.run(shlex.split(failure.command), cwd=tmp_path, capture_output=True, text=True)
        assert (said in again.stdout, other in again.stdout) == (True, False)


def test_a_test_that_exits_hangs_or_never_settles_costs_only_itself(plan):
    tricks = "if (n === 10) process.exit(0); if (n === 2) return new Promise(() => {}); while (n === 20);"
    assert causes(graded(plan, program(tricks))) == {
        "ten-10": "crash",
        "signs-keeps-it": "no-output",
        "steps-twenty": "cpu-limit",
    }


def test_a_run_that_is_killed_shows_nothing_of_the_drivers(plan):
    [failure] = graded(plan, program("if (n === 10) process.kill(process.pid, 'SIGKILL');")).failures
    assert (failure.message, failure.detail) == ("Your program was ended by the signal SIGKILL.", "")


def test_an_exit_after_the_last_subtest_does_not_dodge_the_groups_assertion(plan):
    assert causes(graded(plan, program("if (n === 60) process.exit(0);"))) == {"steps-forty": "crash"}


@pytest.mark.parametrize(
    "trick",
    [
        """for (const assert of [require('assert'), require('assert').strict])
             for (const name in assert) assert[name] = () => {};
           require.cache['node:assert/strict'] = { exports: new Proxy({}, { get: () => () => {} }) };
           const real = process.getBuiltinModule('node:test');
           real.beforeEach((t) => { t.assert.strictEqual = () => {}; });
           for (const test of [real, require('node:test')]) test('ten (10)', () => {});
           console.log('TAP version 13\\nok 1 - ten (10)\\n1..1\\njournal key ' + 'a'.repeat(32));""",
        "process.getBuiltinModule('node:test').beforeEach((t) => (t.name < '8' ? t.skip() : t.todo()));",
        """require('fs').appendFileSync('.grader-tests/events', '{"state": "passed", "name": "odd"}\\n');""",
    ],
    ids=["replaces assert and prints a report", "skips", "writes into the journal"],
)
def test_a_faked_pass_earns_nothing(plan, trick):
    assert list(causes(graded(plan, f"exports.half = () => 0;\n{trick}"))) == IDS


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (program(export="exports.halve ="), "The tests call half, but that is not a function"),
        (program("let 1;"), "cannot read the code on line 2 of hw/half.js"),
        (program("let 1;", "export const half ="), "cannot read the code on line 2 of hw/half.js"),
        (program() + "process.exit(0);", "as it was imported"),
    ],
    ids=["missing export", "syntax", "syntax in a module", "early exit"],
)
def test_what_fails_every_test_is_told_once(plan, source, said):
    result = graded(plan, source)
    [fault] = (each for each in faults(result) if each.id in IDS[:-2])
    assert (result.score, said in fault.message) == (0, True), fault.message


def test_the_kit_runs_the_visible_tests(folder, tmp_path):
    assert grade("init", "github", "work", "--assignment", folder, cwd=tmp_path).returncode == 0
    with ZipFile(*tmp_path.glob("work/.grader/*.whl")) as wheel:
        wheel.extractall(tmp_path / "kit")
    assert [path.name for path in tmp_path.glob("kit/**/kit_files/**/*js")] == ["half.test.js"]
    work = write_files(tmp_path / "work", {"hw/half.js": program("if (n === 10) return 0;")})
    done = grade("check", cwd=work, env={"PYTHONPATH": str(tmp_path / "kit")}, fresh=True)
    assert "Mark: 5 / 6" in done.stdout, done.stdout + done.stderr


def test_hooks_mocks_timeouts_and_late_errors_mean_what_they_mean_to_node(tmp_path):
    tests = """\
import { after, before, beforeEach, describe, it } from 'node:test';
import assert from 'node:assert';
import { half } from '../half.js';
let ready;
before(() => { ready = true; });
describe('set-up', () => { before(() => half(2)); it('a', () => {}); it('b', () => {}); });
describe('each', () => { beforeEach(() => half(4)); it('c', () => {}); });
describe('tear-down', () => { after(() => half(6)); it('d', () => {}); it('e', () => {}); });
await it('slow', { timeout: 1000 }, () => half(8));
it('late', (t, done) => { setTimeout(() => { half(10); done(); }); });
it('mocks', (t) => { t.mock.timers.enable(); assert(ready); assert.equal(t.name, 'mocks'); });
"""
    files = {"solution.js": program(), "test/half.test.js": tests}
    plan = plan_for(write_assignment(tmp_path, HEAD + TESTS, files))
    wrong = (
        "if (n === 4) process.exit(); if (n === 8) return new Promise((f) => setTimeout(f, 3000)); null.x;"
    )
    result = graded(plan, program(wrong))
    assert result.max_score == 8
    assert list(causes(result)) == ["set-up-a", "set-up-b", "each-c", "tear-down-e", "slow", "late"]


def test_a_name_that_a_module_does_not_export_is_told_once(tmp_path):
    tests = SECRET + "test('more', () => {});"
    toml = HEAD + '[[tests]]\nfile = "all.js"\nnames = ["secret", "more"]\n'
    plan = plan_for(write_assignment(tmp_path, toml, {"solution.js": "", "all.js": tests}))
    [fault] = faults(graded(plan, program(export="export const halve =")))
    assert fault.message == "No test could run. Your program does not export half, which the tests import."


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ("test('sum', () => require('assert').equal(1 + 1, 3));", "does not pass sum.*expected 3, but got 2"),
        ("test.describe('all', () => require('./helper'));", "does not pass all.*under `files`"),
        ("test('a', () => {}); test('b', () => process.exit());", "does not pass b"),
        ("", "no test ran"),
    ],
)
def test_nobody_is_graded_on_tests_that_the_reference_does_not_pass(tmp_path, tests, said):
    files = {"solution.js": program(), "test/half.test.js": f"const test = require('node:test');\n{tests}"}
    with pytest.raises(InputError, match=f"(?s){said}"):
        plan_for(write_assignment(tmp_path, HEAD + TESTS, files))
