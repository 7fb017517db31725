"""The command line. Each command has a module, which parses the flags, calls the grader and prints."""
