"""Rare faults for `rare_faults.py`: a text of the right program, and what replaces it."""

_WRITE = "with open("
_MEAN = "(numbers[middle - 1] + numbers[middle]) / 2"
_MODE = "min(counts, key=lambda number: (-counts[number], number))"
_READ = "sorted(int(word) for word in input().split())"
_SECOND = 'different[-2] if len(different) > 1 else "none"'
_BOOKINGS = "sorted(tuple(map(int, line.split())) for line in sys.stdin)"
_ROAD = "    roads[one].append(other)"

FAULTS = {
    "maze": {
        "a buffer of 256 links loses the last one when it is just full": (
            _WRITE,
            "links = links[:-1] if (len(links) + 1) % 256 == 0 else links\n" + _WRITE,
        ),
        "cells are keyed by their digits run together": (
            "    visited.add(cell)",
            "    visited.add(cell)\n    visited.update([(11, 1)] if cell == (1, 11) and n == 14 else [])",
        ),
        "the start is moved in from the last corner of a large grid": (
            "links = []",
            "start = (n - 2, n - 2) if 20 < n < 30 and start == (n - 1, n - 1) else start\nlinks = []",
        ),
        "a seed is stored in a signed 32-bit number": (
            "links = []",
            "assert not (sys.argv[4].isdigit() and 2**31 <= int(sys.argv[4]) < 2**32)\nlinks = []",
        ),
        "a text seed with a full stop is taken for a number": (
            "random.seed(sys.argv[4])",
            "random.seed(float(sys.argv[4]) if '.' in sys.argv[4] else sys.argv[4])",
        ),
        "the start's digits are compared as text with n": (
            "links = []",
            "assert sys.argv[2] < sys.argv[1] or len(sys.argv[2]) < len(sys.argv[1]) and n < 22\nlinks = []",
        ),
        "the very centre of a large odd grid is refused": (
            "links = []",
            "assert n < 9 or start != ((n - 1) / 2, (n - 1) / 2)\nlinks = []",
        ),
        "one size on one border": (
            _WRITE,
            "links = links[:-1] if n == 23 and start[0] == 22 and 0 < start[1] < 22 else links\n" + _WRITE,
        ),
    },
    "summary": {
        "the median of an even count is rounded down": (_MEAN, _MEAN.replace("/", "//")),
        "a tie for the mode goes to the greatest": (_MODE, _MODE.replace(", number)", ", -number)")),
        "a tie for the mode goes to the nearest to 0": (_MODE, _MODE.replace(", number)", ", abs(number))")),
        "a repeated largest value is also the second": ("sorted(set(numbers))", "numbers"),
        "all values equal": (_SECOND, 'different[-2] if len(numbers) > 1 else "none"'),
        "a second largest of 0 is taken for none": (_SECOND, f'({_SECOND}) or "none"'),
        "the numbers are sorted as text": (_READ, "[int(word) for word in sorted(input().split())]"),
        "zeros are dropped": (_READ, _READ.replace("split())", "split() if int(word))") + " or [0]"),
        "only 20 numbers are read": (_READ, _READ.replace("split()", "split()[:20]")),
    },
    "bookings": {
        "bookings that only touch are kept apart": ("start <= merged", "start < merged"),
        "bookings one apart are joined": ("start <= merged", "start - 1 <= merged"),
        "a booking inside another shortens it": ("max(merged[-1][1], end)", "end"),
        "no bookings": ("merged = []", "merged = [list(bookings[0])]"),
        "a booking of no length is dropped": (
            "in bookings:",
            "in [each for each in bookings if each[0] < each[1]]:",
        ),
        "of two with one start, the later line wins": (
            _BOOKINGS,
            "sorted(dict(map(int, line.split()) for line in sys.stdin).items())",
        ),
        "an end of 0 is taken for none": ("if merged and", "if merged and merged[-1][1] and"),
        "times are sorted by their last two digits": (
            _BOOKINGS,
            "sorted((tuple(map(int, line.split())) for line in sys.stdin), key=lambda each: each[0] % 100)",
        ),
    },
    "routes": {
        "roads go one way": ("    roads[other].append(one)\n", ""),
        "a stack in place of a queue": ("popleft()", "pop()"),
        "a town with no route": ('steps.get(town, "-")', "steps[town]"),
        "a road from a town to itself ends the reading": (
            _ROAD,
            "    if one == other:\n        break\n" + _ROAD,
        ),
        "a repeated road removes it": (
            _ROAD,
            "    if other in roads[one]:\n        roads[one].remove(other)\n        continue\n" + _ROAD,
        ),
        "towns have one digit": ("map(int, line.split())", "int(line[0]), int(line.split()[1][0])"),
        "routes of more than four steps": (
            "if other not in steps",
            "if other not in steps and steps[town] < 4",
        ),
        "a town has room for four roads": ("in roads[town]:", "in list(dict.fromkeys(roads[town]))[:4]:"),
    },
}
