"""A problem package's programs have the stack that contest judges give."""

import sys

import pytest

from tests.formats.folder.folders import plan_for
from tests.formats.package.packages import cases, graded, write_package

# Python 3.12 and 3.13 limit calls through C themselves, whatever the stack.
_CACHE = "" if (3, 12) <= sys.version_info < (3, 14) else "@functools.lru_cache(None)\n"
DEEP = {
    "double.py": "import functools, sys, threading\nsys.setrecursionlimit(10**6)\n"
    f"{_CACHE}def f(n): return n and f(n - 1) + 2\n"
    "for _ in range(20): threading.Timer(0.1, int).start()\nprint(f(int(input())))\n",
    "double.js": "const f = (n) => n && f(n - 1) + 2;\n"
    "console.log(f(+require('fs').readFileSync(0, 'utf8')));",
    "double.c": "#include <stdio.h>\nint main() { volatile char big[400 << 20]; int n; big[0] = 2;\n"
    'scanf("%d", &n); printf("%d\\n", n * big[0]); }',
}


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return plan_for(write_package(tmp_path_factory.mktemp("deep"), files=cases({"secret/1": 50_000})))


@pytest.mark.parametrize("name", DEEP)
def test_deep_recursion_passes(name, plan):
    result = graded(plan, {name: DEEP[name]})
    assert (result.score, result.failures) == (result.max_score, ())
