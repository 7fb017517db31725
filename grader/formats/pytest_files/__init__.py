"""An instructor's pytest or unittest files as checks: `[[tests]]` in `assignment.toml`."""
