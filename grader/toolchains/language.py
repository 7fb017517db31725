"""What the grader needs to know about a language. The defaults suit commands that an instructor gives."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.interface.assignment import Program
from grader.interface.case import Case
from grader.interface.checks import Failure
from grader.sandbox.facts import Command, Run
from grader.toolchains.python_errors import explain_traceback
from grader.tree import Tree

C_SOURCES, C_HEADERS = (".c", ".cc", ".cpp", ".cxx"), (".h", ".hpp")

RunTool = Callable[[tuple[str, ...]], Run]


@dataclass(frozen=True)
class Language:
    """One submission's program, in its language."""

    program: Program
    tree: Tree

    def tools(self) -> list[str]:
        """Programs without which the machine, not the student, is at fault."""
        return [*self.build_command()[:1], *self.run_command()[:1], *self.program.toolchain.tools]

    def build_command(self) -> tuple[str, ...]:
        """Empty if there is nothing to build."""
        return self._filled(self.program.toolchain.build)

    def made_nothing(self, run_tool: RunTool, require: Callable[[list[str]], None]) -> Failure | None:
        """Whether it is a fault that the build ended well and made no file."""
        return None

    def run_command(self) -> tuple[str, ...]:
        """As the student would type it."""
        return self._filled(self.program.toolchain.run)

    def command(self, case: Case) -> Command:
        return Command(
            argv=(*self.run_command(), *case.args),
            python=False,
            folder=self.program.folder,
            stdin=case.stdin.encode(),
            files={
                name: text.encode() if isinstance(text, str) else text for name, text in case.files.items()
            },
            hash_seed=case.hash_seed,
        )

    def unwrap(self, run: Run) -> Run:
        """The run with the program's own exit status, where another program started it."""
        return run

    def explain(self, run: Run, who: str, usage: str) -> Failure | None:
        """The error that a failed run's messages show, if any. Any command may start Python."""
        return explain_traceback(run, who, usage)

    def _filled(self, command: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word.replace("{program}", self.program.name) for word in command)
