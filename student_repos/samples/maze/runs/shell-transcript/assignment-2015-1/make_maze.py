$ python make_maze.py 3 0 0 1 maze.txt
$ cat maze.txt
(0, 0), (0, 1)
# Sample: a terminal session, pasted in place of the program.
