import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignments.labyrinth.board import OUTPUT, Board
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.matrices import find_final
from grader.assignments.labyrinth.totals import TotalsReader
from grader.assignments.labyrinth.transcript import texts_left
from grader.errors import InputError
from grader.model.run import CUT_MARK, Run

OURS = "Outcome: won (a whole lap)\nSteps: 1\nItems: 2\nHazards: 3\nCells visited: 4\nCells not visited: 5\n"
ORIGINAL = (
    "VITÓRIA\nTOTAL DE CASAS PERCORRIDAS: 1\nTOTAL DE ITENS CONSUMIDOS: 2\nTOTAL DE PERIGOS ENFRENTADOS: 3\n"
    "QUATIDADE DE CASAS VISITADAS: 4\nQUATIDADE DE CASAS NAO VISITADAS: 5\n"
)
TOTALS = {"outcome": "won", "steps": 1, "items": 2, "hazards": 3, "visited": 4, "unvisited": 5}


def read(printed=b"", labels=None, files=None):
    return TotalsReader(labels or {}).read(texts_left(Run(stdout=printed, files=files or {})))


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
    assert read(printed).values == TOTALS


@pytest.mark.parametrize(
    ("printed", "missing"),
    [
        (b"", ["steps", "items", "unvisited", "hazards"]),
        (b"1 2 3 4", ["steps", "items", "unvisited", "hazards"]),
        (ORIGINAL.replace("QUATIDADE DE CASAS VISITADAS: 4", "").replace("VITÓRIA", "").encode(), []),
        (OURS.replace("Items: 2", "Items: 2.5").encode(), ["items"]),
        (OURS.replace("Items: 2", "Items left: 2").encode(), ["items"]),
        (OURS.replace("Items: 2", "Items:\n1 2 3").encode(), ["items"]),
        (OURS.encode() + CUT_MARK + b"\n" + OURS.replace("Hazards: 3\n", "").encode(), ["hazards"]),
    ],
)
def test_totals_are_never_guessed(printed, missing):
    assert read(printed).missing == missing


def test_a_report_file_outranks_running_totals_and_a_cut_file_is_not_read():
    files = {"report.txt": OURS.encode(), "log.txt": OURS.replace("2", "0").encode() + CUT_MARK}
    assert read(b"Items: 0\nItems: 1\n", files=files).values == TOTALS


def test_a_label_inside_a_longer_one_is_not_taken_for_it():
    printed = ORIGINAL.replace("QUATIDADE DE CASAS ", "").encode()
    assert read(printed, {"visited": "visitadas", "unvisited": "não visitadas:"}).values == TOTALS
    assert read(printed, {"visited": "visitadas"}).values == TOTALS


def test_a_label_in_the_settings_outranks_the_usual_words():
    count = read(b"Funde = 7\nItems: 2\n", {"items": "funde"}).counts["items"]
    assert (count.value, count.rival) == (7, None)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [({"item": "x"}, "no such label"), ({"items": "("}, "not a regular"), ({"won": "x?"}, "empty text")],
)
def test_a_bad_label_is_named(labels, cause):
    with pytest.raises(InputError, match=f"labels.{next(iter(labels))}: .*{cause}"):
        TotalsReader(labels)


BOARD = Board((("342", "4*6", "#89"), ("7#5", "*63", "928")))
INPUT_COPY = "3 4 2/4 * 6/# 8 9//7 # 5/* 6 3/9 2 8"
FIRST, SECOND = "3 3 1/4 * 6/# 8 9", "7 # 5/* 5 3/9 2 8"
FINAL = f"{FIRST}//{SECOND}"
VISITED_MAP = "0 1 1/0 0 0/0 0 0"


def final_in(texts, items=3):
    lines = {name: text.split("/") for name, text in texts.items()}
    final = find_final(BOARD, lines, [items])
    return final and "".join(after for _, after in final.cells)


@pytest.mark.parametrize(
    "texts",
    [
        {OUTPUT: FINAL},
        {OUTPUT: f"3 3 2/{FIRST}/{SECOND}"},
        {OUTPUT: f"3 3/{FINAL}".replace(" ", "\t")},
        {OUTPUT: f"Matriz 1:/#######/{FIRST}/Passos: 4/Matriz 2:/{SECOND}"},
        {OUTPUT: FINAL.replace(" ", "")},
        {OUTPUT: FINAL.replace(" ", ",")},
        {OUTPUT: f"{FIRST}//{VISITED_MAP}//{SECOND}//{VISITED_MAP}"},
        {OUTPUT: f"{VISITED_MAP}//{VISITED_MAP}", "printed": FINAL},
        {"printed": f"{INPUT_COPY}/Fim/{FINAL}"},
        {"printed": f"{SECOND}//{INPUT_COPY}//{FIRST}//{SECOND}//{FIRST}"},
        {"printed": FINAL.replace(" ", " | ").replace("/", "/---+---+---/")},
        {"m9": FIRST, "m10": SECOND, "copy": INPUT_COPY, "seen9": VISITED_MAP, "seen10": VISITED_MAP},
        {"m0": FIRST.replace("/", " "), "m1": SECOND.replace("/", " ")},
        {"state": FINAL.replace("#", "-1").replace("*", "-2")},
        {"state": FINAL.replace("#", "█").replace("*", "X")},
        {"state": "".join(sign if sign in " /" else str(ord(sign)) for sign in FINAL)},
    ],
)
def test_matrices_are_found_by_their_shape(texts):
    assert final_in(texts) == "3314*6#897#5*53928"


@pytest.mark.parametrize(
    "texts",
    [
        {OUTPUT: "3 3 2"},
        {OUTPUT: "done"},
        {OUTPUT: f"{VISITED_MAP}//{VISITED_MAP}"},
        {"printed": INPUT_COPY},
        {"visits": "0 2 1/0 * 0/# 0 0//0 # 0/* 3 0/0 0 0"},
        {"path": "x x x/4 * x/# 8 x//x # 5/* x 3/9 2 x"},
    ],
)
def test_matrices_are_never_guessed(texts):
    assert final_in(texts) is None


def test_a_fault_is_not_hidden_by_a_copy_of_the_input():
    assert final_in({"before": INPUT_COPY, "after": FINAL.replace("4 * 6", "4 0 6")}) == "331406#897#5*53928"


PIECES = [
    *["0", "1", "9", "-1", "75", "#", "*", "/", "(", ")", "[", "]", ":", "=", ",", "|", "?", "x"],
    " ",
    "\n",
    "itens",
    "não",
    "matriz",
    "casas",
    "vida",
]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map(" ".join) | st.text())
def test_any_output_can_be_read(text):
    written = text.encode(errors="surrogatepass")
    game = Game.read(BOARD, Run(stdout=written, files={OUTPUT: written}), TotalsReader({}), exact=False)
    assert all(count.lines for count in game.totals.counts.values())
