"""Sample: it answers mode b in another form."""

import sys

n = int(sys.argv[2])
print(2 * n if sys.argv[1] == "a" else hex(3 * n))
