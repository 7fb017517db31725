"""Sample: it never ends in mode b."""

import sys

n = int(sys.argv[2])
while sys.argv[1] == "b":
    pass
print(2 * n if sys.argv[1] == "a" else 3 * n)
