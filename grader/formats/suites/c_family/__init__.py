"""Test frameworks for C and C++. `framework.py` is what they share, and `inside/` holds their drivers."""
