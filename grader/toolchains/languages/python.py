"""A Python script. The sandbox supplies the interpreter."""

from dataclasses import replace

from grader.model.case import Case
from grader.model.run import Command
from grader.toolchains import newer_features
from grader.toolchains.language import Language


class Python(Language):
    title = "Python"
    endings = (".py",)
    newer_features = newer_features.PYTHON

    def usual_run(self) -> tuple[str, ...]:
        return "python", self.program.name

    def command(self, case: Case) -> Command:
        command = super().command(case)
        if case.harness or case.command:
            return command
        return replace(command, argv=command.argv[1:], python=True)
