"""A sandboxed autograder and conformance suite."""

__version__ = "2.0.0"
