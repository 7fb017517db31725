"""Comparing a program's output with an answer.

A new way to compare is a function like those in `tokens.py`, listed in `WAYS` in `comparison.py`.
"""
