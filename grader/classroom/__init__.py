"""A roster to the marks of a class."""
