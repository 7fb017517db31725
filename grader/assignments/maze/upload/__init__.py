"""The page where a student drops a maze file."""
