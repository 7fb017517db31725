"""Tests that stand inside a program: examples in docstrings, and a notebook's own tests. pytest runs them."""
