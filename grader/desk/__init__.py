"""The review desk: the pages on which staff read work and decide marks."""
