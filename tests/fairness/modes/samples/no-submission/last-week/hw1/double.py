"""Sample: the week before."""

import sys

counter = int(sys.argv[2])
print(2 * counter)
