"""The boards that every submission plays."""

from dataclasses import replace

from grader.api import Case
from grader.assignments.labyrinth.board import HAZARD, ODDITIES, Board, Position

COURSE = "course"  # the family of the boards that are like the course's
ADDED = "added"  # the family of an instructor's own boards, which count even if they are odd


def _board(start: Position, *matrices: str) -> Board:
    return Board(tuple(tuple(matrix.split()) for matrix in matrices), start)


# Like the teacher's own: several matrices, each with walls, hazards and up to 5 items in a cell.
LIKE_THE_COURSES = {
    "the course's size": _board(
        (3, 2),
        "25*1#31 1324*2# #2150#4 3*41221 21#3*15 4#215#2 1*3#214",
        "413#2*5 2*1342# 15#21*3 #23*421 31*2#53 2#4131* 532*#42",
        "3#21*42 1251#3* *3422#1 24315*2 #1*#213 3215*#4 2*#3125",
    ),
    "more danger": _board(
        (2, 3),
        "35*#2#2 5**2**1 4*45#23 52***3* *42**32 13*115* ***2144",
        "4*4#3** 5*5#245 ***5*## 222*22# 5#31**3 #*52**2 525***2",
        "4*#2**2 **1#*1# 4555*** ***2*#* *#4#**2 32**15* *##231*",
    ),
    "five rooms": _board(
        (2, 2),
        "521#2 3*323 411*1 *21*3 12#1*",
        "23#*2 2*#21 555*# *542# 4*3*3",
        "15254 *5*1* **354 5#131 5252*",
        "3*#44 *3144 424*# *451* 45512",
        "55*5* 13*24 445#* 2**44 44*52",
    ),
    "two large rooms": _board(
        (4, 4),
        "23**2211*4 *45**1#*21 4*5**21*1# *1#44#21*1 3**45*5**# "
        "3*22454#*# 531*531412 25#3332**2 4*154##423 43234131*2",
        "32*5#41*5* 4*5*#1*53* 421355*3*1 3334**22#4 ##*535#11* "
        "2#43*541## 54*4#2##3# 4#513#*455 #31452412* *4*123**21",
    ),
}

ORDINARY = {
    "no items": _board((1, 1), "000 00* 000"),
    "two empty rooms": _board((1, 1), "000 00* 000", "00# 000 0*0"),
    "every kind of cell": _board((1, 1), "12# 34* #56"),
    "single items": _board((1, 1), "1111 11*1 1111 1111", "1111 1111 1*11 1111"),
    "off the diagonal": _board((1, 2), "31#2 245* 1*32 #121", "5203 1*71 42#* 1#36"),
    "mostly hazards": _board((2, 2), "*1*** **2*# *13** #**1* ****2", "2**#* *1*** **4*1 **2** *#**1"),
    "a long life": _board((2, 2), *["99*999 9999*9 999*99 9*9999 999*99 *99999"] * 3),
    "corridors": _board((1, 1), "12#34 31*#2 ##2#1 41321 2#*#5", "2131# 14#2* 2*#1# 3##42 1215*"),
    "many matrices": _board((1, 1), *["201 13* 0#2", "1*# 021 310"] * 4),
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
    # Cases run in order of `size`, so the course's boards are given the least.
    first = enumerate(LIKE_THE_COURSES.items())
    return [
        *(replace(board.case(name, family=COURSE), size=turn) for turn, (name, board) in first),
        *(board.case(name) for name, board in (ORDINARY | FORCING).items()),
        *(board.case(name, family="classic") for name, board in CLASSIC.items() if exact),
    ]


def is_odd(case: Case) -> bool:
    """Whether the course never used such a board, so that a program need not get to the end of it."""
    return case.family in ODDITIES
