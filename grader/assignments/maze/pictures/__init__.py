"""Pictures of mazes.

A survey becomes a `Scene`: walls, and marks on the faults. `text` draws a scene in characters. `layout` turns
it into plain shapes, which `svg`, `png` and `pdf` each put on their own kind of paper. `picture` does all
this for a file that a person hands us.
"""

from grader.api import Figure
from grader.assignments.maze.pictures.layout import lay_out
from grader.assignments.maze.pictures.scene import scene_of
from grader.assignments.maze.pictures.svg import to_svg
from grader.assignments.maze.pictures.text import to_text
from grader.assignments.maze.survey import MazeSurvey


def figure(survey: MazeSurvey) -> Figure:
    scene = scene_of(survey)
    return Figure(caption=scene.caption, svg=to_svg(lay_out(scene)), text=to_text(scene))
