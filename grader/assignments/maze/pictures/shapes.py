"""The few shapes that SVG, PNG and PDF can all draw. Lengths are pixels from the top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Point = tuple[int, int]

PAPER = "#ffffff"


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
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False


Shape = Strokes | Squares | Discs | Labels


@dataclass(frozen=True)
class Sheet:
    width: int
    height: int
    title: str
    shapes: Sequence[Shape]  # from back to front
