"""Filling in a gradebook that the instructor downloaded from Canvas or Moodle."""

from grader.reports.gradebooks.canvas import read_canvas
from grader.reports.gradebooks.filling import fill
from grader.reports.gradebooks.moodle import read_moodle
from grader.reports.gradebooks.summary import summarize

READERS = {"canvas": read_canvas, "moodle": read_moodle}

__all__ = ["READERS", "fill", "summarize"]
