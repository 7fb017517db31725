"""`pytest --submission PATH`. Every pytest run loads this module, so it imports next to nothing."""

import pytest

PREFIX = "--grade-"
# Those of `grade check`. Names such as --seed belong to other plug-ins.
OPTIONS = {
    "assignment": "NAME|FOLDER",
    "config": "FILE",
    "match": "any|exact",
    "examples": "N",
    "seed": "N",
    "python": "PATH",
    "cpu-limit": "SECONDS",
    "locale": "en|el|pt",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grade", "checking a submission")
    group.addoption("--submission", metavar="PATH", help="Check this program in place of collecting tests.")
    for name, value in OPTIONS.items():
        group.addoption(PREFIX + name, metavar=value, help=f"As --{name} of `grade check`.")
    group.addoption(PREFIX + "no-sandbox", action="store_true", help="As --no-sandbox of `grade check`.")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    """The files that pytest finds may be the student's, who has no say in the verdict."""
    known = early_config.known_args_namespace
    if known.submission is None:
        return
    known.noconftest = True
    was_typed = any(str(word).startswith("--submission") for word in early_config.invocation_params.args)
    if was_typed and not known.inifilename:
        del args[: len(early_config.getini("addopts"))]


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("submission") is not None:
        from grader.pytest_plugin.suite import ChecksAsTests

        config.pluginmanager.register(ChecksAsTests(config))
