"""What the sandbox cannot allow never costs a student, and a student's own fault is not blamed on it."""

import pytest

from grader.course.settings import AddedCase, Settings
from grader.errors import InputError
from grader.model.run import Limits
from grader.pipeline import grade_submission
from grader.plan.plan import make_plan
from grader.sandbox.backends import CONFINING
from tests.support import tree
from tests.toolchains.support import confined, outcome

REFUSED = {
    "import multiprocessing\nif __name__ == '__main__': multiprocessing.Manager()": "local socket",
    "import multiprocessing as m; m.get_context('forkserver').Process(target=print).start()": "local socket",
    "import os; os.getlogin()": "account",
    "import os, pwd; pwd.getpwuid(os.getuid())": "account",
    "open('/tmp/grader-test-notes', 'w')": "temporary folder",
    "open('/var/tmp/grader-test-notes', 'w')": "temporary folder",
    "import os; os.get_terminal_size()": "terminal",
    "open('/dev/tty')": "terminal",
    "import locale; locale.setlocale(locale.LC_ALL, 'xx_XX')": "locale",
    "import os; os.nice(1)": "priority",
    "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))": "limits",
    "import threading; threading.stack_size(2**33); threading.Thread().start()": "thread",
}
THEIR_OWN = [
    "open('tmp/missing')",
    "import os; open(os.environ['TMPDIR'] + '/missing')",
    "import socket; socket.socket()",
    "import multiprocessing\nif __name__ == '__main__': multiprocessing.Pool(1).map(int, ['x'])",
]


@pytest.mark.parametrize("backend", CONFINING)
@pytest.mark.parametrize(("source", "deed"), REFUSED.items())
def test_the_sandbox_is_named(backend, source, deed):
    failure = outcome({"p.py": source}, confined(backend))
    assert (failure.cause, failure.needs_review) == ("sandbox-refused", True)
    assert deed in str(failure.review)


@pytest.mark.parametrize("source", THEIR_OWN)
def test_other_crashes_are_the_programs_own(source):
    failure = outcome({"p.py": source})
    assert (failure.cause, failure.needs_review) == ("crash", False)


@pytest.mark.parametrize(("size", "cause"), [("", "sandbox-refused"), ("20", "process-limit")])
def test_a_machine_with_many_cores_costs_nothing(monkeypatch, size, cause):
    monkeypatch.setattr("os.cpu_count", lambda: 20)
    source = f"import multiprocessing\nif __name__ == '__main__': multiprocessing.Pool({size})"
    assert outcome({"p.py": source}, limits=Limits(processes=3)).cause == cause


def plan_for(folder, **settings):
    (folder / "assignment.toml").write_text(
        'name = "echo"\nprogram = "p.py"\nreference = "p.py"\n[[case]]\nname = "one"\n'
    )
    (folder / "p.py").write_text("print('x')")
    return make_plan(Settings(assignment=folder, **settings), confined())


def test_a_refusal_gives_no_mark(tmp_path):
    result = grade_submission(plan_for(tmp_path), tree({"p.py": "import os; os.getlogin(); print('x')"}))
    assert (result.status, result.cause, result.score) == ("needs-review", "sandbox-refused", None)
    assert "sandbox" in result.review[0]


@pytest.mark.parametrize(
    ("argument", "problem"),
    [("x" * 300_000, "300,000 bytes .* The limit is 128 KB"), ("a\0b", ".* a zero byte")],
    ids=["long", "zero"],
)
def test_an_argument_that_no_program_can_be_given_is_refused_before_grading(tmp_path, argument, problem):
    with pytest.raises(InputError, match=f"The settings' case 1: {problem}"):
        plan_for(tmp_path, case=(AddedCase(args=(argument,)),))
