"""Sample: right, but for a line of debugging output."""

import sys

n = int(sys.argv[2])
print("n is", n)
print(2 * n if sys.argv[1] == "a" else 3 * n)
