"""The plain records that every step shares."""
