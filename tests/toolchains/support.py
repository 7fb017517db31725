"""Grading a program in any language on one case: it must print twice the number that it reads."""

from functools import cache

import pytest

from grader.api import Assignment, Failure, Toolchain
from grader.finder import find_program
from grader.model.case import Case
from grader.model.run import Isolation, Limits
from grader.sandbox.backends import probe
from grader.toolchains.builds import build
from grader.toolchains.catalogue import language_of
from grader.toolchains.endings import bad_ending
from grader.toolchains.equipment import open_for
from tests.support import tree

CASE = Case(stdin="21\n")


@cache
def _problem(backend):
    return probe(Isolation(backend)).problem


def confined(backend="landlock", **rest):
    if problem := _problem(backend):
        pytest.skip(f"{backend} does not work here: {problem}")
    return Isolation(backend, **rest)


def built(files, isolation, **toolchain):
    """The first of the files as a program, and its build or the failure of that."""
    submission = tree(files)
    assignment = Assignment(program=next(iter(files)), toolchain=Toolchain(**toolchain), checks=())
    language = language_of(find_program(assignment, submission), submission)
    return language, build(language, isolation)


def ran(language, products, isolation, limits=None, case=CASE):
    """What the program prints, or else the failure of its run."""
    limits = limits or Limits()
    with open_for(language, products, limits, isolation) as sandbox:
        run = language.unwrap(sandbox.run(language.command(case)))
    return bad_ending(language, case, run, limits) or run.text


def outcome(files, isolation=None, limits=None, **toolchain):
    """What the first of the files prints, or else the failure of its build or its run."""
    isolation = isolation or confined()
    language, products = built(files, isolation, **toolchain)
    return products if isinstance(products, Failure) else ran(language, products, isolation, limits)
