"""An instructor's files in, an `Assignment` out."""
