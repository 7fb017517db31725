import os

import pytest

from grader.sandbox.packages import CACHE_VARIABLE


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """Workers share it, so that each framework is built once."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(shared / "packages"))
        yield
