import subprocess
import sys
import time

from grader.model.run import Limits
from grader.model.tree import Tree
from grader.sandbox.meter import TICK, Meter
from grader.sandbox.workspace import Workspace


def test_time_counts_as_asleep_only_between_two_looks_that_find_nothing_running(tmp_path):
    with subprocess.Popen([sys.executable, "-Sc", "input()"], stdin=subprocess.PIPE) as launcher:
        meter, seconds = Meter(launcher.pid, Limits(), Workspace(tmp_path / "work", Tree({}), None)), []
        for _ in range(2):
            time.sleep(TICK * 1.1)
            meter.tick()
            seconds.append(meter.ending(0).seconds)
        launcher.communicate(b"\n")
    assert seconds[0] == 0 < seconds[1]
