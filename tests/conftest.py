import os
import signal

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
