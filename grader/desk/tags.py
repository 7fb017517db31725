"""Names for use in an address or a form."""

from grader.storage import digest


def tag(*parts: object) -> str:
    """A path or a reason can hold characters that would not come back from a browser unchanged."""
    return digest(*parts)[:12]
