"""Filling in a gradebook that the instructor downloaded from Canvas or Moodle."""

from grader.reports.gradebooks.canvas import read_canvas
from grader.reports.gradebooks.moodle import read_moodle

READERS = {"canvas": read_canvas, "moodle": read_moodle, "moodle-feedback": read_moodle}
