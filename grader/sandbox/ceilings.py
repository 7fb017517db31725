"""Hard limits that the instructor's shell has lowered. No process can raise them again."""

import resource

from grader.errors import MachineError
from grader.model.run import MEGABYTE, Limits
from grader.sandbox.inside.confine import OPEN_FILES, SPARE_ADDRESS_SPACE_MB
from grader.text import counted

_USUAL_STACK_MB = 8  # what Linux and macOS give


def stack_bytes(limits: Limits, stack_mb: int) -> int:
    """The value for RLIMIT_STACK."""
    if stack_mb >= limits.memory_mb:
        # Usually "unlimited". With a huge number, the C library would reserve as much for each thread.
        return resource.getrlimit(resource.RLIMIT_STACK)[1]
    return (stack_mb or _USUAL_STACK_MB) * MEGABYTE


def backstop_seconds(limits: Limits) -> int:
    """The value for RLIMIT_CPU, which ends a run if the meter is stopped.

    The kernel counts whole ticks for it, and on a busy machine that can be far more than the run has used.
    """
    return 3 * (int(limits.cpu_seconds) + 1)


def require_room(limits: Limits, stack_mb: int) -> None:
    """Refuse to run programs if one could fail at a limit that is not the assignment's."""
    addresses = (limits.memory_mb + SPARE_ADDRESS_SPACE_MB) * MEGABYTE
    stack = (min(stack_mb, limits.memory_mb) or _USUAL_STACK_MB) * MEGABYTE
    for kind, name, flag, needed, unit in (
        (resource.RLIMIT_STACK, "stack", "-s", stack, ("byte",)),
        (resource.RLIMIT_AS, "address space", "-v", addresses, ("byte",)),
        (resource.RLIMIT_DATA, "data", "-d", addresses, ("byte",)),
        (resource.RLIMIT_FSIZE, "file size", "-f", limits.disk_mb * MEGABYTE, ("byte",)),
        (resource.RLIMIT_CPU, "CPU time", "-t", backstop_seconds(limits), ("second",)),
        (resource.RLIMIT_NOFILE, "open files", "-n", OPEN_FILES, ("file",)),
        (resource.RLIMIT_NPROC, "processes", "-u", limits.processes, ("process", "processes")),
    ):
        ceiling = resource.getrlimit(kind)[1]
        if ceiling != resource.RLIM_INFINITY and ceiling < needed:
            raise MachineError(
                f"This shell's hard limit on {name} (ulimit -H {flag}) is {counted(ceiling, *unit)}, "
                f"and programs need {needed:,}. Run the grader from a shell without that limit."
            )
