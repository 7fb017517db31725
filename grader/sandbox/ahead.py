"""Making runs on idle cores before they are asked for."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from threading import Event, Lock

from grader.model.run import Limits, Request, Run
from grader.sandbox.session import Sandbox

MOST_CORES = 8

_PAUSE = 0.05  # about what a sandbox takes to open, so a quicker set of runs gets no helper


class RunsAhead:
    """The caller works from the first request, and helper threads from the last, until they meet.

    The caller alone decides what is run. A run that it never asks for is thrown away.
    """

    def __init__(
        self,
        requests: Iterable[Request],
        open_sandbox: Callable[[Limits], AbstractContextManager[Sandbox]],
        cores: Callable[[], int],
    ) -> None:
        self._expected: Iterable[Request] | None = requests
        self._taken: set[str] = set()
        self._waiting: dict[str, Request] = {}
        self._started: dict[str, tuple[Request, Future[Run | None]]] = {}
        self._open_sandbox, self._cores = open_sandbox, cores
        self._sandboxes: list[Sandbox] = []
        self._lock, self._closing = Lock(), Event()
        self._helpers = ThreadPoolExecutor(MOST_CORES)

    def take(self, request: Request) -> Run | None:
        """None if the caller must make the run."""
        self._taken.add(request.digest)
        # For most of a class no core is idle, and then even listing the requests is wasted.
        if self._expected is not None and self._cores() > 1:
            self._waiting = {each.digest: each for each in self._expected if each.digest not in self._taken}
            self._expected = None
            if self._waiting:
                self._helpers.submit(self._help, 2)
        with self._lock:
            self._waiting.pop(request.digest, None)
            started, future = self._started.pop(request.digest, (None, None))
        return future.result() if future and started == request else None

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            for sandbox in self._sandboxes:
                sandbox.interrupt()
        self._helpers.shutdown()

    def _help(self, core: int) -> None:
        """An error only ends the help. If it matters, the caller meets it too."""
        while not self._closing.wait(_PAUSE) and self._waiting:
            if self._cores() >= core:
                break
        else:
            return
        if core < MOST_CORES:
            self._helpers.submit(self._help, core + 1)
        # bubblewrap ends with the thread that started it, so each thread opens and closes its own.
        with ExitStack() as stack:
            own: dict[Limits, Sandbox] = {}
            while job := self._next():
                request, future = job
                run = None
                try:
                    if request.limits not in own:
                        own[request.limits] = self._opened(request.limits, stack)
                    run = own[request.limits].run(request.command, request.wanted, request.keep)
                finally:
                    future.set_result(run)
                if run.limit:
                    return  # the cases near it will be given less time, or left out
                while self._cores() < core and not self._closing.wait(_PAUSE):
                    pass

    def _next(self) -> "tuple[Request, Future[Run | None]] | None":
        with self._lock:
            if self._closing.is_set() or not self._waiting:
                return None
            digest, request = self._waiting.popitem()
            self._started[digest] = request, Future()
            return self._started[digest]

    def _opened(self, limits: Limits, stack: ExitStack) -> Sandbox:
        sandbox = stack.enter_context(self._open_sandbox(limits))
        with self._lock:
            self._sandboxes.append(sandbox)
            if self._closing.is_set():
                sandbox.interrupt()
        return sandbox
