"""One subclass of `Language` for each language, and the helpers that only they use."""
