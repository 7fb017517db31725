"""Searches for faults: in a student's program, and in an assignment itself."""
