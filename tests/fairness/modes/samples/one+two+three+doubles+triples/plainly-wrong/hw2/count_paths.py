"""Sample: it prints a constant."""

print(0)
