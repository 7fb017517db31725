"""The least that running the cases can cost: a process for each, with no sandbox and no checks.

    python floor.py CASES PROGRAM

A Python program runs in a fork of this interpreter, which has compiled it and loaded the libraries that it
names. Any other is started as it is. The exit status is 1 if a run failed.
"""

import gc
import marshal
import os
import sys


def forking(program):
    with open(program, "rb") as file:
        code = compile(file.read(), program, "exec")
    sys.path[0] = ""
    for name in {"argparse", "pathlib", "random"}.intersection(code.co_names):
        __import__(name)
    if "argparse" in code.co_names:  # its first parser loads more modules, which each fork would do again
        sys.modules["argparse"].ArgumentParser()
    gc.freeze()

    def start(args, stdin):
        if os.fork() == 0:
            sys.argv, status = [program, *args], 1
            try:
                exec(code, {"__name__": "__main__"})
                status = 0
            finally:
                os._exit(status)

    return start


def spawning(program):
    def start(args, stdin):
        theirs, ours = os.pipe()
        os.write(ours, stdin)
        os.close(ours)
        os.posix_spawn(program, [program, *args], {}, file_actions=[(os.POSIX_SPAWN_DUP2, theirs, 0)])
        os.close(theirs)

    return start


def main(cases_file, program):
    with open(cases_file, "rb") as file:
        cases = marshal.load(file)
    start, failed = (forking if program.endswith(".py") else spawning)(program), False
    for args, stdin, output in cases:
        start(args, stdin)
        failed |= bool(os.wait()[1])
        # ext4 writes a file to the disk at once if it replaces another, which would raise the floor.
        if output and os.path.exists(output):
            os.unlink(output)
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
