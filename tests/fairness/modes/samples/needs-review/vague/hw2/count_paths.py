"""Sample: a check cannot tell, and nothing else is wrong."""

import sys

n = int(sys.argv[2])
print(2 * n if sys.argv[1] == "a" else f"about {3 * n}")
