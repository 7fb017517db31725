"""An instructor's test files as checks: `[[tests]]` in `assignment.toml`.

The files here are what all test frameworks share. Each framework is a sub-package with one subclass of
`suite.Framework`, listed in `frameworks.py`.
"""
