"""What an instructor hands out: the student kit, pipelines and the Gradescope autograder."""
