"""Points are exact until they are shown. These functions say how they are shown."""

import sys
from typing import Annotated

import msgspec

# With int beside float, a stored 8 is read as 8 and not as 8.0. The bounds keep out NaN and infinity.
Points = int | Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]


def exact(points: float) -> float:
    """Without the noise of binary fractions, so that thirds add up to a whole and a tie is a tie."""
    cleaned = round(points, 9)
    return int(cleaned) if cleaned == int(cleaned) else cleaned


def rounded(points: float) -> float:
    """At most two decimals, and a whole number without them."""
    return exact(round(exact(points), 2))


def unrounded(points: float) -> float:
    """A short number loses its noise. A third keeps all its digits, so that three of them make a whole."""
    return rounded(points) if exact(points) == rounded(points) else points


def legible(points: float) -> float:
    """Rounded, but a part too small for that keeps two digits, such as one test's 0.004 of a point."""
    return rounded(points) if abs(points) >= 0.01 or not exact(points) else float(f"{points:.2g}")


def shown(points: float, most: float) -> float:
    """Points out of `most`, rounded. Only all of them show as all, and only none as none."""
    if not 0 < exact(points) < exact(most):
        return rounded(points)
    return rounded(max(min(max(rounded(points), 0.01), rounded(most) - 0.01), 0))
