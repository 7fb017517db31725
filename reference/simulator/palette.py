"""The colours of cells, which the animation and the picture share."""

from enum import Enum

from reference.simulator.matrix import CONTENT, HAZARD, VISITED, WALL


class Look(Enum):
    """In lower case, a name is the legend's word for its colour."""

    WALL = "#3b4252"
    NOT_VISITED = "#eceff4"
    VISITED = "#88c0e8"
    HAZARD = "#f5c9c4"
    HAZARD_MET = "#e8685a"


INK = "#1c2029"
BOY = "#ffd23f"


def look_of(cell: int) -> Look:
    if cell == WALL:
        return Look.WALL
    if cell & CONTENT == HAZARD:
        return Look.HAZARD_MET if cell & VISITED else Look.HAZARD
    return Look.VISITED if cell & VISITED else Look.NOT_VISITED
