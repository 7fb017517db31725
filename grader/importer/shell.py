"""Reading the shell commands with which other graders set up and start their tests. Nothing is run."""

import re
import shlex
from dataclasses import dataclass, field

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
_FIRST_COMMAND = re.compile(rf"\s*((?:{_QUOTED}|[^'\"&;|\n(){{}}`])+)(?:&&|;|\n|\Z)")
_NEEDS_A_SHELL = re.compile(r"""(?:'[^']*'|"[^"$`]*"|[^'"|&;<>()$`*?\[~#\n])*(.?)""", re.DOTALL)
_AS_ROOT = r"(?:sudo(?: -\w+)* )?"
_PIP = re.compile(rf"{_AS_ROOT}(?:pip3?|python3? -m pip) install ")
_APT = re.compile(rf"{_AS_ROOT}apt(?:-get)? (?:-\S+ )*install ")
# The grader does these itself, or has no need of them.
_NEEDLESS = re.compile(
    rf"{_AS_ROOT}(?:chmod |apt(?:-get)? (?:-\S+ )*update|make clean$|set -\w+$"
    r"|(?:npm|yarn) (?:install|i|ci)(?: -\S+)*$)"
)
_USUAL_BUILD = re.compile(
    r"(?:cargo|(?:\./)?(?:gradlew?|mvnw?)(?! .*build))(?: -\S+| clean)* (?:build|compile\w*|assemble|classes)"
    r"(?: -\S+)*$"
)
_COMPILERS = {"gcc", "g++", "cc", "c++", "clang", "clang++", "javac", "rustc", "make", "cmake"}
_MAKES_A_RUN = re.compile(r"\bmake\b.* [\w-]*(?:run|test|check)")
_MAKES_WHAT_FOLLOWS = re.compile(r"make [\w -]+(?:&&|;)\s*\./")  # as in `make test && ./test`
_PARTS_OF_THE_SHELL = {
    "case", "cd", "done", "echo", "esac", "exit", "export", "false", "fi", "for", "printf", "read", "set",
    "source", "test", "true", "ulimit",
}  # fmt: skip
_BEFORE_A_COMMAND = {"do", "elif", "else", "exec", "if", "then", "time", "until", "while", "!", "{"}


@dataclass
class Script:
    """A command line, taken apart."""

    folder: str = ""  # that it changes to first
    pip: list[str] = field(default_factory=list)  # what follows `pip install`
    apt: list[str] = field(default_factory=list)
    build: list[str] = field(default_factory=list)  # the commands with which it begins by compiling
    has_usual_build: bool = False  # such as `cargo build`, which the grader does in its own way
    rest: str = ""


def read_script(line: str) -> Script:
    script = Script(rest=line.replace("\r\n", "\n").replace("\\\n", " ").strip())
    while first := _FIRST_COMMAND.match(script.rest):
        command = first[1].strip()
        if found := _PIP.match(command):
            script.pip += words_in(command[found.end() :])
        elif found := _APT.match(command):
            script.apt += [word for word in words_in(command[found.end() :]) if not word.startswith("-")]
        elif re.fullmatch(r"cd [\w./-]+", command) and not (script.folder or script.build):
            script.folder = command.removeprefix("cd ")
        elif _USUAL_BUILD.match(command):
            script.has_usual_build = True
        elif not _NEEDLESS.match(command) and (compiles(command) or _MAKES_WHAT_FOLLOWS.match(script.rest)):
            script.build.append(command)
        elif not _NEEDLESS.match(command):
            break
        script.rest = script.rest[first.end() :].strip()
    return script


def is_one_command(line: str) -> bool:
    return not re.search(r"[|&;<>`\n]", re.sub(_QUOTED, "", line))


def compiles(line: str) -> bool:
    return not _COMPILERS.isdisjoint(programs_in(line)) and not _MAKES_A_RUN.search(line)


def as_command(line: str) -> tuple[str, ...]:
    """The words to start, with a shell only where the line needs one."""
    found, words = _NEEDS_A_SHELL.match(line), words_in(line)
    is_plain = found and not found[1] and words and "=" not in words[0]
    return tuple(words) if is_plain and words[0] not in ("cd", "exit") else ("sh", "-c", line)


def as_line(command: tuple[str, ...]) -> str:
    return command[2] if command[1:2] == ("-c",) and command[0] in ("sh", "bash") else shlex.join(command)


def words_in(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:  # an unclosed quote, which the shell will report
        return line.split()


def programs_in(line: str) -> list[str]:
    """What the line starts, as far as can be told."""
    parts = re.split(r"[|;\n(`]|&(?!\d)", re.sub(_QUOTED, "''", line))
    firsts = (
        next((word for word in part.split() if word not in _BEFORE_A_COMMAND and "=" not in word), "")
        for part in parts
    )
    started = (word for word in firsts if re.fullmatch(r"[a-zA-Z./][\w.+/-]+", word))
    return list(dict.fromkeys(word for word in started if word not in _PARTS_OF_THE_SHELL))
