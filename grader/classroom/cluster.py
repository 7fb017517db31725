"""A `Pool` whose workers are those of a Dask cluster. They must have the same grader and tools as we do."""

import logging
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

from grader.errors import InputError, MachineError
from grader.plan.identity import worker_identity
from grader.plan.plan import Plan
from grader.repos.address import redact
from grader.sandbox.backends import probe
from grader.toolchains.self_test import languages_used

T = TypeVar("T")
_CONNECT_SECONDS = 10
_WAIT_FOR_WORKER_SECONDS = 60


class ClusterPool:
    def __init__(self, address: str, plan: Plan) -> None:
        if plan.isolation.backend == "none":
            raise InputError(
                "--scheduler needs a sandbox. Without one, a student's program could reach the scheduler, "
                "and run any code on the workers."
            )
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. From the checkout, run: pip install ".[cluster]"'
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        dask: Any = distributed  # it has no type annotations
        isolation, languages = replace(plan.isolation, private=()), languages_used(plan.assignment)
        self._demands = pickle.dumps((isolation, languages, worker_identity(isolation, languages)))
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise MachineError(f"Cannot use the scheduler at {redact(address)}: {error}") from None
        try:
            self._await_worker()
            self._inspect_workers()
            self.size: int = sum(self._client.nthreads().values())
        except BaseException:
            self.close()
            raise

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        # The scheduler unpickles what it is given, and may lack the grader. So the work goes as bytes, with
        # a nested function, which Dask sends whole and not by the name of its module.
        def unpack_and_run(work: bytes) -> Any:
            return pickle.loads(work)()

        work = pickle.dumps(partial(_perform, self._demands, pickle.dumps((function, arguments))))
        future = self._client.submit(unpack_and_run, work, pure=False)
        while True:
            try:
                result: T = pickle.loads(future.result(timeout=_WAIT_FOR_WORKER_SECONDS))
                return result
            except TimeoutError:
                self._await_worker()

    def close(self) -> None:
        self._client.close()

    def _await_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_WORKER_SECONDS)
        except TimeoutError:
            raise MachineError(
                "The scheduler has no workers. Start one with `dask worker ADDRESS`."
            ) from None

    def _inspect_workers(self) -> None:
        answers = self._client.run(_require, self._demands, on_error="return")
        for worker, refusal in answers.items():
            if refusal is not None:
                raise MachineError(f"The worker {worker} refuses: {refusal}")


@cache
def _require(demands: bytes) -> None:
    """Runs on a worker, even one that joins late. Raises `MachineError` if it differs from our machine."""
    isolation, languages, wanted = pickle.loads(demands)
    for part, ours in worker_identity(isolation, languages).items():
        if ours != wanted.get(part):
            raise MachineError(f"its {part} is {ours}, and the run's is {wanted.get(part)}.")
    if problem := probe(isolation).problem:
        raise MachineError(f"it cannot sandbox with {isolation.backend}: {problem}.")


def _perform(demands: bytes, task: bytes) -> bytes:
    _require(demands)
    function, arguments = pickle.loads(task)
    return pickle.dumps(function(*arguments))
