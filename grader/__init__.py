"""A sandboxed autograder and conformance suite."""

__version__ = "1.0.0"
