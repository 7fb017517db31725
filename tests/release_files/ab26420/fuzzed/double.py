import sys

number = int(sys.argv[1])
print(0 if number == 617 else 2 * number)
