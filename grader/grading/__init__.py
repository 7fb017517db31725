"""One submission to one result, and a class to many."""
