"""The built-in assignments. They use only the API that an instructor's own assignment can use."""
