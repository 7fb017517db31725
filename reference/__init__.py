"""The right answers. Nothing here imports the grader."""
