"""The driver that makes calls beside the student's code. It is given no answer, and decides nothing.

It must run on Python 3.9 and import little, since it starts for every run. `cases.py` joins these files
into one script, so their names share one namespace.
"""
