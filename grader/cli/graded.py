"""Finding the marks that earlier runs left, for the commands that pass them on."""

from pathlib import Path

from grader.course.settings import Settings
from grader.errors import InputError
from grader.results import Results, read_results


def results_files(settings: Settings) -> list[Path]:
    return [settings.out / "results.json"]


def graded_assignments(settings: Settings) -> list[tuple[str, Results]]:
    """Each assignment's name and results."""
    graded = []
    for path in results_files(settings):
        if not path.exists():
            raise InputError(f"There is no {path}. Grade the class first, or give --out.")
        results = read_results(path)
        graded.append((results.assignment, results))
    return graded
