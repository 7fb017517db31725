"""The recurring labyrinth, graded by the laws that hold under every reading of its rules."""
