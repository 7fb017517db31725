"""Sample: notes on the maze, and no program."""
