"""A Python script. The sandbox supplies the interpreter."""

from dataclasses import replace

from grader.interface.case import Case
from grader.sandbox.facts import Command
from grader.toolchains.language import Language


class Python(Language):
    title = "Python"
    endings = (".py",)

    def usual_run(self) -> tuple[str, ...]:
        return "python", self.program.name

    def command(self, case: Case) -> Command:
        command = super().command(case)
        return replace(command, argv=command.argv[1:], python=True)
