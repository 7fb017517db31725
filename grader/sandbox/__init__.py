"""A command and limits in, facts out. Knows no assignment."""
