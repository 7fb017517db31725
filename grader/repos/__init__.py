"""Git repositories and folders in, read-only trees out."""
