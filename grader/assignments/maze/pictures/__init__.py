"""Pictures of mazes.

A survey becomes a `Scene`: walls, and marks on the faults. `text` draws a scene in characters. `layout` turns
it into plain shapes, which `svg`, `png` and `pdf` each put on their own kind of paper. `picture` does all
this for a file that a person hands us.
"""

from dataclasses import replace

from grader.api import Figure
from grader.assignments.maze.pictures.layout import lay_out
from grader.assignments.maze.pictures.scene import scene_of
from grader.assignments.maze.pictures.svg import to_svg
from grader.assignments.maze.pictures.text import to_text
from grader.assignments.maze.survey import MazeSurvey


def figure(survey: MazeSurvey) -> Figure:
    scene = scene_of(survey)
    labels = (*(mark.kind.name for mark in scene.marks), scene.caption)
    *names, caption = map(Figure.slot, range(len(labels)))
    sheet = replace(lay_out(scene, names=names), title=caption)
    return Figure(scene.caption, to_svg(sheet), to_text(scene, names), labels)
