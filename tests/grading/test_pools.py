import os
import signal
from contextlib import closing
from pathlib import Path

import pytest

from grader.errors import MachineError
from grader.grading.pools import LocalPool

DIE_ONCE = (
    "import os\nif not os.path.exists({0!r}):\n    open({0!r}, 'w').close()\n    os.kill(os.getpid(), 9)"
)


def test_work_is_tried_again_when_its_process_is_killed(tmp_path):
    marker = Path(tmp_path, "died")
    with closing(LocalPool(1)) as pool:
        pool.call(exec, DIE_ONCE.format(str(marker)), {})
        assert marker.exists()
        assert pool.call(os.getpid) != os.getpid()


def test_work_that_always_kills_its_process_is_given_up():
    with closing(LocalPool(1)) as pool, pytest.raises(MachineError, match="killed again and again"):
        pool.call(signal.raise_signal, signal.SIGKILL)
