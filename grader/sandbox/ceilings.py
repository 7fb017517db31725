"""Hard limits that the instructor's shell has lowered. No process can raise them again."""

import resource

from grader.errors import MachineError
from grader.sandbox.facts import MEGABYTE, Limits
from grader.sandbox.inside.confine import OPEN_FILES, SPARE_ADDRESS_SPACE_MB
from grader.sandbox.inside.inherited import STACK_BYTES


def require_room(limits: Limits, stack_mb: int) -> None:
    """Refuse to run programs if one could fail at a limit that is not the assignment's."""
    addresses = (limits.memory_mb + SPARE_ADDRESS_SPACE_MB) * MEGABYTE
    for kind, name, flag, needed, unit in (
        (resource.RLIMIT_STACK, "stack", "-s", stack_mb * MEGABYTE or STACK_BYTES, "bytes"),
        (resource.RLIMIT_AS, "address space", "-v", addresses, "bytes"),
        (resource.RLIMIT_DATA, "data", "-d", addresses, "bytes"),
        (resource.RLIMIT_FSIZE, "file size", "-f", limits.disk_mb * MEGABYTE, "bytes"),
        (resource.RLIMIT_CPU, "CPU time", "-t", int(limits.cpu_seconds) + 2, "seconds"),
        (resource.RLIMIT_NOFILE, "open files", "-n", OPEN_FILES, "files"),
        (resource.RLIMIT_NPROC, "processes", "-u", limits.processes, "processes"),
    ):
        ceiling = resource.getrlimit(kind)[1]
        if ceiling != resource.RLIM_INFINITY and ceiling < needed:
            raise MachineError(
                f"This shell's hard limit on {name} (ulimit -H {flag}) is {ceiling:,} {unit}, and programs "
                f"need {needed:,}. Run the grader from a shell without that limit."
            )
