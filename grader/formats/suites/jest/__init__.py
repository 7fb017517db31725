"""Jest files. `adapter` runs in the grader, and `inside` in the sandbox."""
