"""The plain types from which every assignment is made. `grader.api` publishes them."""
