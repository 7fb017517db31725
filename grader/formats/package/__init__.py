"""A problem package in the Kattis/ICPC format: a folder with `problem.yaml`.

Both layouts are read, `legacy` and `2025-09`. Their specifications are at
https://www.kattis.com/problem-package-format/.
"""
