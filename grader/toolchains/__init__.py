"""Finding a program, building it, starting it and explaining how it ended. A language is a module."""
