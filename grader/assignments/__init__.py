"""What is graded: cases, strategies, checks, messages and pictures."""
