"""The few shapes that SVG, PNG and PDF can all draw. Lengths are pixels from the top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[int, int]


@dataclass(frozen=True)
class Strokes:
    """Lines through points, with round ends and corners."""

    paths: Sequence[Sequence[Point]]
    colour: str
    width: float


@dataclass(frozen=True)
class Squares:
    corners: Sequence[Point]
    side: int
    colour: str


@dataclass(frozen=True)
class Discs:
    centres: Sequence[Point]
    radius: int
    colour: str


@dataclass(frozen=True)
class Labels:
    """ASCII texts, each at a point on its baseline."""

    texts: Sequence[tuple[Point, str]]
    size: int
    colour: str
    centred: bool = True  # or else they begin there
    bold: bool = False


Shape = Strokes | Squares | Discs | Labels


@dataclass(frozen=True)
class Paper:
    width: int
    height: int
    title: str
    colour: str  # of the paper
    shapes: Sequence[Shape]  # from back to front
