"""Sample: the next assignment, which reads a maze and does not make one."""

import sys

with open(sys.argv[1]) as maze:
    print(len(maze.readlines()))
