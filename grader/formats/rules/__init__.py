"""`forbid` and `allow_imports`: what the work's Python code may not use."""
