"""All that is the same for the whole class, settled before any student's program runs."""
