"""Runs each test of a Rust test program in a process of its own, and writes the journal.

No code of the student's runs in this process, so none can reach the journal's key.
"""

import json
import os
import re
import signal
import subprocess
import sys
from hashlib import blake2b
from typing import Any

KEPT_BYTES = 2**20  # from the end of a test's output
LONGEST_TEXT = 4000
PANIC = re.compile(r"thread '[^'\n]*' (?:\(\d+\) )?panicked at ")
# A thread's panic reaching the test, and an old test runner's way to fail a test that returned an error.
SECOND_HAND = re.compile(r"value: Any \{|returned a termination value")
PLACE = re.compile(r"(?m)(?:panicked at |', )([^:'\n]+\.rs):(\d{1,9}):\d+:?$")


def last_words(printed: str) -> str:
    """From the panic that counts. A test may catch an earlier one."""
    panics = [each for each in PANIC.split(printed)[1:] if not SECOND_HAND.search(each)]
    text = f"panicked at {panics[-1]}" if panics else printed
    return text if len(text) < 2 * LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…{text[-LONGEST_TEXT:]}"


class Driver:
    def __init__(self, order: dict[str, Any]) -> None:
        self.order, self.key = order, os.urandom(16).hex()
        self.journal = open(order["journal"], "wb", buffering=0)  # noqa: SIM115
        os.write(1, f"journal key {self.key}\n".encode())

    def tell(self, state: str, name: str = "", doubt: str = "", **more: object) -> None:
        signature = blake2b(f"{self.key}{state} {doubt} {name}".encode()).hexdigest()[:32]
        event = {"state": state, "name": name, "doubt": doubt, "signature": signature, **more}
        self.journal.write(f"{json.dumps(event)}\n".encode())

    def run_all(self) -> None:
        ignored = set(self.listed("--ignored"))
        found = [name for name in self.listed() if name not in ignored]
        names = [name for name in self.order["names"] if name in found] if self.order["names"] else found
        self.tell("collected", names=names, lasting=names)
        for name in names:
            self.tell("started", name)
            self.run(name)

    def listed(self, *options: str) -> list[str]:
        _, printed = self.start("--list", *options)
        names = re.findall(rf"(?m)^{re.escape(self.order['module'])}(\S+): test$", printed)
        return [name for name in names if self.order["module"] + name not in self.order["sentries"]]

    def run(self, name: str) -> None:
        """The first sentry reads a password and the last repeats it. An early exit(0) is thus no pass."""
        password, chosen = os.urandom(16).hex(), (self.order["module"] + name, *self.order["sentries"])
        status, printed = self.start("--test-threads=1", "--nocapture", "--exact", *chosen, given=password)
        if status == 0 and password in printed:
            doubt = re.search(rf"{re.escape(self.order['doubt'])}([\w-]+)", printed)
            self.tell("passed", name, doubt[1] if doubt else "")
            return
        ending = signal.Signals(-status).name if status < 0 else "" if password in printed else "exit"
        account = last_words(printed.replace(password, ""))
        places = [self.place(*found) for found in PLACE.findall(account)[:1]]
        self.tell("failed", name, message=ending, traceback=account, places=list(filter(None, places)))

    def start(self, *arguments: str, given: str = "") -> tuple[int, str]:
        pipe, printed = subprocess.PIPE, b""
        command = [self.order["program"], *arguments]
        with subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as child:
            assert child.stdin
            assert child.stdout
            if given:
                child.stdin.write(given.encode())
            child.stdin.close()
            while more := child.stdout.read(KEPT_BYTES):
                printed = (printed + more)[-KEPT_BYTES:]
        return child.returncode, printed.decode(errors="replace")

    def place(self, file: str, line: str) -> dict[str, object] | None:
        """The instructor's files are not here, so their lines come without code."""
        if os.path.isabs(file) or file.startswith("library/"):  # Rust's own
            return None
        code = ""
        if os.path.isfile(file):
            with open(file, encoding="utf-8", errors="replace") as source:
                code = "".join(source.readlines()[int(line) - 1 : int(line)]).strip()[:1000]
        path = os.path.normpath(os.path.join(self.order["folder"], file)).replace(os.sep, "/")
        return {"file": path.replace(self.order["tests_ending"], ".rs"), "line": int(line), "code": code}


if __name__ == "__main__":
    Driver(json.load(sys.stdin)).run_all()
