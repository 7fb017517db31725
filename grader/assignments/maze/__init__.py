"""The randomised depth-first maze."""
