"""Notebooks, and the tests that instructors write for them."""

import json


def notebook(*cells, **metadata):
    """A cell is its code, or that and what nbgrader says of it. Text comes first."""

    def code(source, own=None):
        more = {"outputs": [], "execution_count": None, "metadata": {"nbgrader": own} if own else {}}
        return {"cell_type": "code", "source": source.splitlines(keepends=True), **more}

    text = {"cell_type": "markdown", "source": "# Homework", "metadata": {}}
    made = [code(*cell) if isinstance(cell, tuple) else code(cell) for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": [text, *made]})


def graded_cell(name, code, points=1):
    return code, {"grade_id": name, "grade": True, "points": points}


def ok_question(name, code, *, hidden=False, **suite):
    cases = [{"code": code, "hidden": hidden}]
    return "test = " + repr({"name": name, "points": 2, "suites": [{"cases": cases, **suite}]})
