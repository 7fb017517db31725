"""A fork of the waiting interpreter must be indistinguishable from a fresh one."""

import os

import pytest

from grader.model.run import Command, Limits
from grader.model.tree import Tree
from grader.sandbox.session import open_sandbox

DEPTH = "def depth(n=0):\n    try: return depth(n + 1)\n    except RecursionError: return n\n"
SCRIPTS = {
    "names": "print(__name__, __file__, __package__, __spec__, __doc__, sorted(globals()))",
    "arguments": "import sys; print(sys.argv, sys.orig_argv, sys.path, sys.flags, sys.stdout.encoding)",
    "main module": "import __main__, pickle\nclass A: pass\nprint(pickle.dumps(A()), __main__.A)",
    "recursion": f"import sys\n{DEPTH}print(depth(), sys.getrecursionlimit())",
    "new limit": f"import sys\n{DEPTH}sys.setrecursionlimit(1500); print(depth(), sys.getrecursionlimit())",
    "unclosed file": "file = open('out', 'w'); file.write('kept')\ndef cycle(): pass",
    "exit handler": "import atexit; atexit.register(lambda: open('out', 'w').write('late'))",
    "finaliser": "class A:\n    def __del__(self): print('bye')\na = A()",
    "thread": "import threading; threading.Timer(0.05, print, ['late']).start()",
    "redirected output": "import sys; print('a'); sys.stdout = open('out', 'w'); print('b')",
    "closed output": "import sys; print('a'); sys.stdout.close()",
    "exit with a message": "import sys; sys.exit('no')",
    "exit with 0": "print('a'); raise SystemExit(0)",
    "exit with 0.0": "raise SystemExit(0.0)",
    "crash": "file = open('out', 'w'); file.write('half'); 1 / 0",
    "syntax error": "print 'a'",
    "own module": "import helper; print(helper.NAME)",
    "own module's file": "import helper; helper.file = open('out', 'w'); helper.file.write('kept')",
    "own error handler": "import sys; sys.excepthook = lambda *error: print(error[2].tb_lineno); 1 / 0",
    "state": "import math; print(hasattr(math, 'mark')); math.mark = 1",
    "hash seed": "print(hash('a'))",
    "annotations": "import __main__\nx: int = 1\nprint(__main__.__annotations__)",
    "interrupt": "import signal; print(signal.getsignal(signal.SIGINT))",
}


def outcomes(files, isolation, *warm):
    with open_sandbox(Tree(files), Limits(), isolation) as sandbox:
        runs = [sandbox.run(Command(("main.py", "Γειά", "a b"), folder="a", warm=each)) for each in warm]
    return [(run.exit_code, run.text, run.files, run.stderr.splitlines()[-1:]) for run in runs]


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_both_paths_agree(isolation, script):
    files = {"a/main.py": script.encode(), "a/helper.py": b"NAME = 'mine'"}
    fresh, warm, warm_again = outcomes(files, isolation, False, True, True)
    assert fresh == warm == warm_again


def test_its_own_modules_are_found_before_loaded_ones(isolation):
    files = {"a/main.py": b"import random; print(random.NAME)", "a/random.py": b"NAME = 'mine'"}
    assert outcomes(files, isolation, True) == [(0, "mine\n", {}, [])]


def test_random_is_unseeded(isolation):
    first, second = outcomes({"a/main.py": b"import random; print(random.random())"}, isolation, True, True)
    assert first != second


def test_the_warm_path_really_is_a_fork(isolation):
    files = {"a/main.py": b"import sys; print('_launcher' in sys.modules)"}
    assert [text for _, text, _, _ in outcomes(files, isolation, False, True)] == ["False\n", "True\n"]


def test_every_run_may_use_all_the_cores(isolation):
    files = {"a/main.py": b"import os; print(sorted(os.sched_getaffinity(0)))"}
    printed = [text for _, text, _, _ in outcomes(files, isolation, False, True, True)]
    assert printed == [f"{sorted(os.sched_getaffinity(0))}\n"] * 3
