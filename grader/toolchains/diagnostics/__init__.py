"""Reading the errors of compilers, interpreters and sanitizers, and explaining them to a student."""
