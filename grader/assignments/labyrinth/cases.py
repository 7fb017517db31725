"""The boards that every submission plays."""

from grader.api import Case
from grader.assignments.labyrinth.board import HAZARD, Board, Position


def _board(start: Position, *matrices: str) -> Board:
    return Board(tuple(tuple(matrix.split()) for matrix in matrices), start)


ORDINARY = {
    "no items": _board((1, 1), "000 00* 000"),
    "every kind of cell": _board((1, 1), "12# 34* #56"),
    "single items": _board((1, 1), "1111 11*1 1111 1111", "1111 1111 1*11 1111"),
    "off the diagonal": _board((1, 2), "31#2 245* 1*32 #121", "5203 1*71 42#* 1#36"),
    "mostly hazards": _board((2, 2), "*1*** **2*# *13** #**1* ****2", "2**#* *1*** **4*1 **2** *#**1"),
    "a long life": _board((2, 2), *["99*999 9999*9 999*99 9*9999 999*99 *99999"] * 3),
    "corridors": _board((1, 1), "12#34 31*#2 ##2#1 41321 2#*#5", "2131# 14#2* 2*#1# 3##42 1215*"),
    "many matrices": _board((1, 1), *["201 13* 0#2", "1*# 021 310"] * 4),
    "the course's size": _board(
        (3, 2),
        "25*1#31 1324*2# #2150#4 3*41221 21#3*15 4#215#2 1*3#214",
        "413#2*5 2*1342# 15#21*3 #23*421 31*2#53 2#4131* 532*#42",
        "3#21*42 1251#3* *3422#1 24315*2 #1*#213 3215*#4 2*#3125",
    ),
}

# A program that copies its input and prints zeros obeys every law. These boards leave it no such way out.
FORCING = {
    "nines": Board.filled("9", 3, 1),
    "more nines": Board.filled("9", 5, 2),
    "hazards": Board.filled(HAZARD, 3, 1),
    "more hazards": Board.filled(HAZARD, 5, 2),
}

# Fair only when the course prescribes the rules to the letter.
CLASSIC = {
    "start on a wall": _board((1, 1), "12*3 2#41 *312 4#25", "3#12 #2*4 1321 2*#3"),
    "start in the last row": _board((3, 0), "2314 1*2# 3#12 4121", "1#23 24*1 *132 3#14"),
    "start walled in": _board((2, 2), "12341 2###2 3#5#* 1###3 21*12", "31*21 12#42 2*311 #1223 41#12"),
    "diagonal moves": _board((1, 1), "2#3#1 #4#*# 1#2#3 #3#5# *#1#2", "1#2#* #3#2# 4#*#1 #2#1# 3#2#4"),
}


def fixed_cases(*, exact: bool) -> list[Case]:
    return [
        *(board.case(name) for name, board in ORDINARY.items()),
        *(board.case(name, family=f"all {board.cells[0]}") for name, board in FORCING.items()),
        *(board.case(name, family="classic") for name, board in CLASSIC.items() if exact),
    ]
