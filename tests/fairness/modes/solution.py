import sys

n = int(sys.argv[2])
print(2 * n if sys.argv[1] == "a" else 3 * n)
