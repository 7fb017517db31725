"""An instructor's own assignment: a folder with `assignment.toml`."""
