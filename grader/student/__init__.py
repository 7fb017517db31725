"""What a student's own commands need, such as `grade check` in their working tree."""
