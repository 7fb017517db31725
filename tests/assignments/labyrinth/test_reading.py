import unicodedata

import pytest

from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.matrices import read_rows
from grader.assignments.labyrinth.totals import Labels, Totals
from grader.errors import InputError
from grader.sandbox.facts import CUT_MARK, Run

OURS = "Outcome: won (a whole lap)\nSteps: 1\nItems: 2\nHazards: 3\nCells visited: 4\nCells not visited: 5\n"
ORIGINAL = (
    "VITÓRIA\nTOTAL DE CASAS PERCORRIDAS: 1\nTOTAL DE ITENS CONSUMIDOS: 2\nTOTAL DE PERIGOS ENFRENTADOS: 3\n"
    "QUATIDADE DE CASAS VISITADAS: 4\nQUATIDADE DE CASAS NAO VISITADAS: 5\n"
)
TOTALS = Totals(1, 2, 3, 4, 5, "won")


@pytest.mark.parametrize(
    "printed",
    [
        OURS.encode(),
        ORIGINAL.encode(),
        ORIGINAL.replace("NAO", "NÃO").encode("latin-1"),
        unicodedata.normalize("NFD", ORIGINAL.replace("NAO", "NÃO")).encode(),
        ORIGINAL.lower().replace("\n", "\r\n").encode(),
        b"Digite a linha " + ORIGINAL.replace("\n", " ").encode(),
        b"Start (0 to 2): " + OURS.encode(),
        ORIGINAL.replace(": ", ":\x1b[1;32m\t").replace("\n", "\x1b[0m\n\x1b[31m").encode(),
        ORIGINAL.replace(": ", ":\n").encode(),
        b"Items: 0\nItems: 1\n" + OURS.encode() + b"Backpack items: 7\n",
        b"Items: 9\nGAME OV" + CUT_MARK + b"tems: 8\n" + OURS.encode(),
    ],
)
def test_totals_are_found(printed):
    assert Labels({}).read(Run(stdout=printed)) == TOTALS


@pytest.mark.parametrize(
    ("printed", "missing"),
    [
        (b"", "steps, items, hazards, visited, unvisited, outcome"),
        (ORIGINAL.replace("QUATIDADE DE CASAS VISITADAS: 4", "").encode(), "visited"),
        (ORIGINAL.replace("VITÓRIA", "VITORIAS").encode(), "outcome"),
        (OURS.replace("Items: 2", "Items: 1,234").encode(), "items"),
        (OURS.encode() + b"Items: many\n", "items"),
        (OURS.replace("Items: 2", "Items:\n1 2 3").encode(), "items"),
        (OURS.encode() + CUT_MARK + b"\n" + OURS.replace("Steps: 1\n", "").encode(), "steps"),
    ],
)
def test_totals_are_never_guessed(printed, missing):
    failure = Labels({}).read(Run(stdout=printed))
    assert failure.needs_review
    assert failure.text.endswith(f"printed: {missing}.")


def test_a_label_inside_a_longer_one_is_not_taken_for_it():
    labels = Labels({"visited": "visitadas", "unvisited": "não visitadas:"})
    assert labels.read(Run(stdout=ORIGINAL.replace("QUATIDADE DE CASAS ", "").encode())) == TOTALS


@pytest.mark.parametrize(
    ("labels", "cause"),
    [({"item": "x"}, "no such label"), ({"items": "("}, "not a regular"), ({"won": "x?"}, "empty text")],
)
def test_a_bad_label_is_named(labels, cause):
    with pytest.raises(InputError, match=f"labels.{next(iter(labels))}: .*{cause}"):
        Labels(labels)


def rows_in(text):
    return read_rows(Board.filled("9", 3, 1), Run(files={OUTPUT: text.encode()}))


@pytest.mark.parametrize(
    "text",
    [
        "3 3 1 \n4 * 6 \n# 8 9 \n\n",
        "3 3 1\n3 3 1\n4 * 6\n# 8 9",
        "\ufeff3 3\r\n\r\n3\t3\t1\r\n4 * 6\r\n# 8 9\r\n",
        "Matriz 1:\n#######\n3 3 1\n4 * 6\n# 8 9\nPassos: 4\n",
        "331\n4*6\n#89\n",
    ],
)
def test_matrices_are_found(text):
    assert rows_in(text) == (("3", "3", "1"), ("4", "*", "6"), ("#", "8", "9"))


@pytest.mark.parametrize("text", ["", "3 3 1\n", "done\n", "1 2 3\n4 P 6\n7 8 9\n", "1,2,3\n4,5,6\n7,8,9\n"])
def test_matrices_are_never_guessed(text):
    assert rows_in(text).needs_review
