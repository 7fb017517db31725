"""Building a program, starting it, and explaining how it ended. Start at `language.py`."""
