import compileall
import gc
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

_shared = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow], "database": None}
settings.register_profile("quick", derandomize=True, **_shared)
settings.register_profile(
    "fuzz",
    derandomize=False,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 5000)),
    print_blob=True,
    **_shared,
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# A background job ignores Ctrl-C, and so would every command that a test starts and interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The files with the longest tests. They start first, so that no core waits for one of them at the end.
_LONGEST = ("test_interruptions.py", "test_cluster.py", "test_gradescope.py", "test_fuzz.py")


def pytest_sessionstart(session):
    """Each sandbox gets a copy of some modules that nothing here imports, and would compile them anew."""
    if not sys.dont_write_bytecode:
        compileall.compile_dir(session.config.rootpath / "grader", quiet=2)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in _LONGEST)


def pytest_collection_finish():
    gc.freeze()  # or every full collection looks through all the tests and their imports


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a missing tool is a failure. Only the courses' files, not ours to copy, can be absent."""
    report = yield
    if report.skipped and os.environ.get("CI") and "course_data" not in item.fixturenames:
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr[2]}"
    return report


@pytest.fixture
def course_data(request):
    folder = request.config.rootpath.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the courses' published files are not beside this checkout")
    return folder
