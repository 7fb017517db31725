"""The page where a student drops a maze file. It needs the `serve` extra."""
